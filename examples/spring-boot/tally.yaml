spaces:
  default:
    choices:
      vote: {up: 1, down: -1}
    counters: [shares]
