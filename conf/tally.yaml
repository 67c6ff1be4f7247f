# Every setting, switched off. Remove a line's "#" to use it, and start Tally with
# --config conf/tally.yaml. Flags and TALLY_* variables win over this file.
# ${NAME} in a value is that environment variable.

# Where it listens.
#host: 127.0.0.1
#port: 8080

# When a silent connection is closed. Keep it above your load balancer's timeout.
#idleTimeout: 75s

# The embedded store's folder.
#data: ./data

# Or Redis and MongoDB: give both. For sentinel (with redisMaster) and cluster, list several URLs.
#redisUrl: redis://127.0.0.1:6379
#redisMode: single
#redisSentinelAuth: none              # the Sentinels' own login, if not the URL's: user:password, :password or none
#mongoUrl: mongodb://127.0.0.1:27017/tally

# How often counts are written to the store. An answered write is safe before that.
#flushInterval: 2s

# Any number of keys, so that they can rotate. Scope is read, write (with read) or admin (all).
#keys:
#  - {key: "${WRITE_KEY}", scope: write}

# Proxies whose forwarding header names the visitor on the public routes.
# "private" is loopback and the private ranges; add a CDN's ranges to it. "none" trusts nobody.
#trustedProxies: [private]
#ipHeader: X-Forwarded-For

# Defaults for every space.
#cooldown: 30m
#timezone: UTC

# A space is one site or one kind of content. The space "default" always exists.
#spaces:
#  photos:
#    cooldown: 8h                      # 0: every view counts; up to 24h; once: one view per viewer, ever
#    timezone: Asia/Seoul              # where its days begin
#    kinds: [like, bookmark, "🎉"]     # views, likes and visitors are reserved names
#    choices:                          # a user holds at most one kind of each; the numbers are weights
#      vote: {up: 1, down: -1}
#    counters: [shares]                # plain numbers, with no user
#    trending: {halfLife: 6h, weights: {views: 1, likes: 10}}
#    webhooks: []                      # each with a url and a secret; see docs/webhooks.md
#  blog:
#    ids: url                          # every spelling of a page is one id; fixed once it holds data
#    params: [p, t]                    # the only query parameters that tell its pages apart
#    origins: [https://blog.example]   # opens the public routes to these sites
#    jwtSecret: ${BLOG_JWT_SECRET}     # 32 or more random characters; signs the tokens of logged-in users
#    publicRankings: false             # true: anyone can list its most viewed and liked ids
#    badgeCounts: false                # whether a badge may count a view
#    anonymousLikes: true              # false: only logged-in users can like
#    limits: {newIdsPerHour: 1000, viewersPerDay: 1000, tokensPerDay: 200}   # per address; see docs/browser.md
