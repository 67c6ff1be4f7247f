server:
  address: 127.0.0.1
  port: 8081
spring.http.client:
  connect-timeout: 1s
  read-timeout: 3s
# TALLY_URL and TALLY_API_KEY set tally.url and tally.api-key.
tally.url: http://127.0.0.1:8080
