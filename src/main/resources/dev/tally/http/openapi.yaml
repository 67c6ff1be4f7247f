openapi: 3.1.0
info:
  title: Tally
  version: 0.1.0
  summary: Counts likes, views and daily visitors, exactly and fast.
  description: |
    A content id is 1 to 1,024 bytes of UTF-8 and a user id 1 to 256, without control characters.
    In JSON an integer is the same id as its digits. Content needs no registering.

    `x-scope` is the least scope that an operation's key needs: `read`, `write` (with read) or
    `admin` (all). Answers may gain fields.

    On `/v1`, an unknown or wrongly repeated parameter or field is a 400; a query parameter whose
    name begins with `_` is ignored. An empty value is an absent one on a read and for a view's
    viewer, and otherwise a 400. Every `GET` also takes `HEAD`, which never counts or starts a stream.
servers:
  - url: http://127.0.0.1:8080
security:
  - key: []
tags:
  - {name: Counting, description: 'Likes, votes, views, counters and descriptions.'}
  - {name: Reading, description: 'Counts, lists, rankings, search, days, hours and feeds.'}
  - {name: Admin, description: 'Corrections, imports and backups.'}
  - {name: Browser, description: 'Needs no key. Open only for a space with `origins`; otherwise 403.'}
  - {name: Service, description: 'Probes, metrics and static files.'}

paths:
  /v1/contents/{id}/views:
    post:
      operationId: view
      tags: [Counting]
      x-scope: write
      summary: Count a view
      description: >-
        The viewer is `user`, or else the pair `ip` and `agent`, in the query or in the body. A view
        with no viewer always counts, and is no visitor.
      parameters:
        - $ref: '#/components/parameters/id'
        - name: user
          in: query
          description: The viewer, if logged in.
          schema: {type: string}
        - name: ip
          in: query
          description: The viewer's address. It is never stored or logged.
          schema: {type: string}
        - name: agent
          in: query
          description: The viewer's User-Agent. Without `user`, a crawler's counts as nothing.
          schema: {type: string, maxLength: 2048}
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/key'
        - $ref: '#/components/parameters/space'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/View'}}
      responses:
        '200':
          description: Whether it counted, and the views now.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Viewed'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/contents/{id}/likes/{user}:
    put:
      operationId: like
      tags: [Counting]
      x-scope: write
      summary: Like a content
      description: >-
        Repeating it changes nothing. A kind of a choice withdraws, in the same step, any other kind
        of that choice that the user holds.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/user'
        - $ref: '#/components/parameters/kind'
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/key'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The state and the count now.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Liked'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: unlike
      tags: [Counting]
      x-scope: write
      summary: Withdraw a like
      description: Repeating it changes nothing.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/user'
        - $ref: '#/components/parameters/kind'
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/key'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The state and the count now.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Liked'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/contents/{id}/counters/{name}:
    post:
      operationId: add
      tags: [Counting]
      x-scope: write
      summary: Add to a counter
      description: >-
        Without a body it adds 1. A counter has no user and may go below zero. Give a key, so that a
        retry adds once.
      parameters:
        - $ref: '#/components/parameters/id'
        - name: name
          in: path
          required: true
          description: One of the space's counters.
          schema: {type: string}
        - $ref: '#/components/parameters/at'
        - $ref: '#/components/parameters/key'
        - $ref: '#/components/parameters/space'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Add'}}
      responses:
        '200':
          description: The count now.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Added'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/users/{user}/merge:
    post:
      operationId: mergeUser
      tags: [Counting]
      x-scope: write
      summary: Move a user's likes to another, as at a login
      description: >-
        Likes of every kind move, and keep their times. What both hold counts once; in a choice the
        target's stays. `user` may be an anonymous liker's id, as lists show it.
      parameters:
        - $ref: '#/components/parameters/user'
        - $ref: '#/components/parameters/space'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Merge'}}
      responses:
        '204': {description: They have moved.}
        default: {$ref: '#/components/responses/Problem'}

  /v1/events:
    post:
      operationId: events
      tags: [Counting]
      x-scope: write
      summary: Count a batch of events
      description: >-
        Events apply in order. An invalid one gets its own `error`, and the rest apply. Give each
        event its own `key`; the `Idempotency-Key` header is refused here.
      parameters:
        - $ref: '#/components/parameters/space'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Events'}}
      responses:
        '200':
          description: One result for each event, in order.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Results'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/flush:
    post:
      operationId: flush
      tags: [Counting]
      x-scope: write
      summary: Write everything acknowledged to the store
      description: Flushes every space, unless one is named.
      parameters:
        - $ref: '#/components/parameters/space'
      responses:
        '204': {description: It is stored and shows in every answer.}
        default: {$ref: '#/components/responses/Problem'}

  /v1/contents/{id}:
    get:
      operationId: content
      tags: [Reading]
      x-scope: read
      summary: Read a content's counts
      description: An id never seen reads as zeros. Reading counts and stores nothing.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/asker'
        - $ref: '#/components/parameters/recent'
        - $ref: '#/components/parameters/recentKind'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The content.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Content'}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: describe
      tags: [Counting]
      x-scope: write
      summary: Set a content's title or tags, or hide it from rankings
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/space'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Describe'}}
      responses:
        '200':
          description: The content.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Content'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: delete
      tags: [Admin]
      x-scope: admin
      summary: Delete a content
      description: >-
        Its counts, days, tags and likes go. The space's views and likes in all fall by them; the
        space's days and visitors stay.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/space'
      responses:
        '204': {description: It is gone.}
        default: {$ref: '#/components/responses/Problem'}

  /v1/contents:
    get:
      operationId: contents
      tags: [Reading]
      x-scope: read
      summary: Read several contents
      parameters:
        - $ref: '#/components/parameters/ids'
        - $ref: '#/components/parameters/asker'
        - $ref: '#/components/parameters/recent'
        - $ref: '#/components/parameters/recentKind'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The contents, in the order asked.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Contents'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/lookup:
    post:
      operationId: lookup
      tags: [Reading]
      x-scope: read
      summary: Read several contents whose ids are too long for a URL
      parameters:
        - $ref: '#/components/parameters/space'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Lookup'}}
      responses:
        '200':
          description: The contents, in the order asked.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Contents'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/contents/{id}/likes:
    get:
      operationId: likers
      tags: [Reading]
      x-scope: read
      summary: List who likes a content
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/kind'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: A page, newest first.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Likers'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/users/{user}/likes:
    get:
      operationId: likes
      tags: [Reading]
      x-scope: read
      summary: List what a user likes
      parameters:
        - $ref: '#/components/parameters/user'
        - $ref: '#/components/parameters/kind'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: A page, newest first.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Likes'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/top:
    get:
      operationId: top
      tags: [Reading]
      x-scope: read
      summary: Rank contents
      description: >-
        Hidden contents are left out. May trail by one flush, and with a tag, a prefix or several days
        by ten times its computing time more. An answer that took 200 ms or more is refreshed in the
        background, so the first request after a pause gets the last one.
      parameters:
        - $ref: '#/components/parameters/by'
        - $ref: '#/components/parameters/period'
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/tag'
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: Highest first, ties by id, only counts above zero.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Top'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/trending:
    get:
      operationId: trending
      tags: [Reading]
      x-scope: read
      summary: Rank contents by what is hot now
      description: >-
        The score is the sum, over a content's events, of weight × 2^(−age ÷ halfLife), by the
        space's `trending`. Baselines add nothing, and hidden contents are left out. It trails as
        `/v1/top` does, and may be a 503 while scores are rebuilt for new settings.
      parameters:
        - $ref: '#/components/parameters/tag'
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: Highest first.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Hottest'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/tags:
    get:
      operationId: topTags
      tags: [Reading]
      x-scope: read
      summary: Rank tags
      description: >-
        By the all-time sum of the contents that have the tag now, hidden ones too. It trails as
        `/v1/top` does.
      parameters:
        - name: by
          in: query
          description: '`views`, `likes`, a kind, a choice, a counter, or `contents` for their number.'
          schema: {type: string, default: likes}
        - name: prefix
          in: query
          description: Only tags that begin with this.
          schema: {type: string}
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: Highest first, only counts above zero.
          content:
            application/json: {schema: {$ref: '#/components/schemas/TopTags'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/search:
    get:
      operationId: search
      tags: [Reading]
      x-scope: read
      summary: Find contents by a part of their id or title
      description: >-
        Hidden contents are included. May trail by one flush.
      parameters:
        - name: q
          in: query
          required: true
          description: Plain text of 1 to 512 bytes, matched in any letter case.
          schema: {type: string, minLength: 1}
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: Most viewed first.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Found'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/likes:
    get:
      operationId: newLikes
      tags: [Reading]
      x-scope: read
      summary: List the space's new likes since a cursor
      description: >-
        Likes of every kind that still stand, each once, in the order stored. A like that came with
        `at`, or that version 0.1.0 stored, is not listed. May trail by one flush.
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: A page. An empty one means up to date.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Feed'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/contents/{id}/tags:
    put:
      operationId: tags
      tags: [Counting]
      x-scope: write
      summary: Replace a content's tags
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/space'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Tags'}}
      responses:
        '200':
          description: The content.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Content'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/contents/{id}/days:
    get:
      operationId: contentDays
      tags: [Reading]
      x-scope: read
      summary: Read a content's counts by day
      description: By default the last 30 days. May trail by one flush.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: Every day of the range, empty ones as zeros.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Days'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/days:
    get:
      operationId: days
      tags: [Reading]
      x-scope: read
      summary: Read the space's counts by day
      description: >-
        By default the last 30 days. May trail by one flush. With `tag`, it is a cached sum of at most
        90 days, which trails as a ranking does.
      parameters:
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/summedTag'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: Every day of the range, empty ones as zeros.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Days'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/contents/{id}/hours:
    get:
      operationId: contentHours
      tags: [Reading]
      x-scope: read
      summary: Read a content's counts by hour
      description: May trail by one flush.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The last 48, oldest first, empty ones as zeros.
          content:
            application/json: {schema: {$ref: '#/components/schemas/LastHours'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/hours:
    get:
      operationId: hours
      tags: [Reading]
      x-scope: read
      summary: Read the space's counts by hour
      description: May trail by one flush.
      parameters:
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The last 48, oldest first, empty ones as zeros.
          content:
            application/json: {schema: {$ref: '#/components/schemas/LastHours'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/totals:
    get:
      operationId: totals
      tags: [Reading]
      x-scope: read
      summary: Read the space's counts of all time
      description: Live, but a tag's may trail by one flush.
      parameters:
        - $ref: '#/components/parameters/summedTag'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The totals.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Totals'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/changes:
    get:
      operationId: changes
      tags: [Reading]
      x-scope: read
      summary: List the contents that changed since a cursor
      description: >-
        For keeping another database in step. Counts are absolute, and zeros once deleted. Without a
        cursor it lists everything. On `restarted`, zero what you hold. May trail by one flush.
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: A page. An empty one means up to date.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Changes'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/live:
    get:
      operationId: live
      tags: [Reading]
      x-scope: read
      summary: Follow contents
      description: >-
        Server-sent events whose `data` is a `Content`: each at once, then when it changes, at most
        four times a second.
      parameters:
        - $ref: '#/components/parameters/ids'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The stream.
          content:
            text/event-stream: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/spaces:
    get:
      operationId: spaces
      tags: [Reading]
      x-scope: read
      summary: List the spaces and their rules
      parameters:
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The spaces.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Spaces'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/key:
    get:
      operationId: key
      tags: [Reading]
      x-scope: read
      summary: Read what this key may do
      responses:
        '200':
          description: Its scope, and its spaces if it is limited to some.
          content:
            application/json: {schema: {$ref: '#/components/schemas/KeyRights'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/spaces/{name}:
    put:
      operationId: putSpace
      tags: [Admin]
      x-scope: admin
      summary: Make a space, or replace its rules
      description: >-
        Every node serves it within five seconds. A space that the settings file declares is a 409,
        and so is a change that the space's data forbids.
      parameters:
        - $ref: '#/components/parameters/spaceName'
        - $ref: '#/components/parameters/space'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/NewRules'}}
      responses:
        '200':
          description: The space, without its secrets.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Rules'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteSpace
      tags: [Admin]
      x-scope: admin
      summary: Delete a space and all that it holds
      description: A space that the settings file declares is a 409.
      parameters:
        - $ref: '#/components/parameters/spaceName'
        - $ref: '#/components/parameters/space'
      responses:
        '204':
          description: No node can write to it. Its rows are swept afterwards.
        default: {$ref: '#/components/responses/Problem'}

  /v1/contents/{id}/baseline:
    put:
      operationId: contentBaseline
      tags: [Admin]
      x-scope: admin
      summary: Set a content's carried-over counts
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/space'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Baseline'}}
      responses:
        '200':
          description: The content.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Content'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/baseline:
    put:
      operationId: baseline
      tags: [Admin]
      x-scope: admin
      summary: Set the space's own carried-over counts
      description: The space's totals include these and its contents' baselines.
      parameters:
        - $ref: '#/components/parameters/space'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Baseline'}}
      responses:
        '200':
          description: The totals.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Totals'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/contents/{id}/merge:
    post:
      operationId: merge
      tags: [Admin]
      x-scope: admin
      summary: Move a content's likes, counts, baseline and days to another
      description: >-
        Someone who liked both counts once; visitors add up. The target keeps its title, or else takes
        the source's, and is hidden if either was.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/space'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Merge'}}
      responses:
        '200':
          description: The target.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Content'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/users/{user}:
    get:
      operationId: user
      tags: [Admin]
      x-scope: admin
      summary: Stream every like of a user
      description: >-
        In every space, unless one is named. JSON lines, each a `GivenLike`. A stream that fails is
        broken off.
      parameters:
        - $ref: '#/components/parameters/user'
        - name: cursor
          in: query
          description: For the event bus, which answers in pages. Over HTTP all pages come as one stream.
          schema: {type: string}
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: Their likes, of every kind.
          content:
            application/x-ndjson: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: erase
      tags: [Admin]
      x-scope: admin
      summary: Erase a user
      description: >-
        In every space, unless one is named, their likes are withdrawn and no live record holds
        their id.
      parameters:
        - $ref: '#/components/parameters/user'
        - $ref: '#/components/parameters/space'
      responses:
        '204': {description: They are erased.}
        default: {$ref: '#/components/responses/Problem'}

  /v1/imports/{name}:
    get:
      operationId: progress
      tags: [Admin]
      x-scope: admin
      summary: Read how far an import has got
      parameters:
        - $ref: '#/components/parameters/name'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: Zero lines for an import never seen.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Progress'}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: import
      tags: [Admin]
      x-scope: admin
      summary: Apply one batch of an import
      description: >-
        The items and the progress land together, and only once for each `from`. The `import`
        command uses this to resume.
      parameters:
        - $ref: '#/components/parameters/name'
        - $ref: '#/components/parameters/space'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/ImportBatch'}}
      responses:
        '200':
          description: One result for each item, in order.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Results'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/export:
    get:
      operationId: export
      tags: [Admin]
      x-scope: admin
      summary: Stream a backup of every space
      description: >-
        JSON lines. The backup is whole only if its last line has the `type` `end`. It holds the
        hashing secret, so keep it private.
      responses:
        '200':
          description: The backup.
          content:
            application/x-ndjson: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/restore:
    post:
      operationId: restore
      tags: [Admin]
      x-scope: admin
      summary: Read a backup into an empty store
      description: >-
        Nothing changes unless the whole backup is sound. A store that holds data answers 409.
      requestBody:
        required: true
        content:
          application/x-ndjson: {schema: {type: string, format: binary}}
      responses:
        '200':
          description: What was restored.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Restored'}}
        default: {$ref: '#/components/responses/Problem'}

  /v1/check:
    get:
      operationId: check
      tags: [Admin]
      x-scope: admin
      summary: Compare every content's counts with its likers and days
      description: >-
        Checks every space, unless one is named. JSON lines: a `mismatch` with `space`, `id` and
        `detail` for each fault, then an `end` with `contents` and `mismatches`.
      parameters:
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The report.
          content:
            application/x-ndjson: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}

  /public/view:
    post:
      operationId: publicView
      tags: [Browser]
      security: []
      summary: Count a view by the connection's address and agent
      description: Needs a listed `Origin`. A prefetch counts as nothing.
      parameters:
        - $ref: '#/components/parameters/page'
        - name: key
          in: query
          description: A random text, with which a repeat counts once. Ignored under a cooldown of 10 minutes or more.
          schema: {type: string, maxLength: 64}
        - name: unless
          in: query
          description: An id that the caller has just counted. If it is the same content, this is a `duplicate`.
          schema: {type: string}
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: Whether it counted, and the views now.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Viewed'}}
        default: {$ref: '#/components/responses/Problem'}

  /public/like:
    put:
      operationId: publicLike
      tags: [Browser]
      security: [{token: []}]
      summary: Like as the token's bearer
      description: Needs a listed `Origin`.
      parameters:
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/kind'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The state and the count now.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Liked'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: publicUnlike
      tags: [Browser]
      security: [{token: []}]
      summary: Withdraw the like of the token's bearer
      description: Needs a listed `Origin`.
      parameters:
        - $ref: '#/components/parameters/page'
        - $ref: '#/components/parameters/kind'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The state and the count now.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Liked'}}
        default: {$ref: '#/components/responses/Problem'}

  /public/token:
    post:
      operationId: publicToken
      tags: [Browser]
      security: [{}, {token: []}]
      summary: Make an anonymous liker's token
      description: >-
        Needs a listed `Origin`. An anonymous liker can never be a site's user. With a `new.` token
        as its bearer, it answers a token of that same liker.
      parameters:
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The token.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Token'}}
        default: {$ref: '#/components/responses/Problem'}

  /public/claim:
    post:
      operationId: publicClaim
      tags: [Browser]
      security: [{jwt: []}]
      summary: Move an anonymous liker's likes to the logged-in bearer
      description: >-
        Needs a listed `Origin`. It merges as `/v1/users/{user}/merge` does, so repeating it changes
        nothing. The body is at most 1,024 bytes.
      parameters:
        - $ref: '#/components/parameters/space'
      requestBody:
        required: true
        description: The anonymous token, which begins with `anon.` or `new.`.
        content:
          application/json: {schema: {$ref: '#/components/schemas/Token'}}
      responses:
        '204': {description: They have moved.}
        default: {$ref: '#/components/responses/Problem'}

  /public/counts:
    get:
      operationId: publicCounts
      tags: [Browser]
      security: [{}, {token: []}]
      summary: Read several contents
      description: With a token, each has `liked`.
      parameters:
        - name: id
          in: query
          description: Repeated, once for each content. Required without `totals`.
          schema: {type: array, maxItems: 200, items: {type: string}}
        - name: totals
          in: query
          description: Adds the space's totals.
          schema: {type: string, enum: ['1', 'true']}
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The contents, in the order asked.
          content:
            application/json: {schema: {$ref: '#/components/schemas/PageCounts'}}
        default: {$ref: '#/components/responses/Problem'}

  /public/totals:
    get:
      operationId: publicTotals
      tags: [Browser]
      security: []
      summary: Read the space's counts of all time
      parameters:
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The totals.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Totals'}}
        default: {$ref: '#/components/responses/Problem'}

  /public/top:
    get:
      operationId: publicTop
      tags: [Browser]
      security: []
      summary: Rank contents, as /v1/top does
      description: A 403 unless the space sets `publicRankings`.
      parameters:
        - $ref: '#/components/parameters/by'
        - $ref: '#/components/parameters/period'
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/tag'
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: Highest first, ties by id, only counts above zero.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Top'}}
        default: {$ref: '#/components/responses/Problem'}

  /public/trending:
    get:
      operationId: publicTrending
      tags: [Browser]
      security: []
      summary: Rank contents, as /v1/trending does
      description: A 403 unless the space sets `publicRankings`.
      parameters:
        - $ref: '#/components/parameters/tag'
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: Highest first.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Hottest'}}
        default: {$ref: '#/components/responses/Problem'}

  /public/live:
    get:
      operationId: publicLive
      tags: [Browser]
      security: []
      summary: Follow contents, as /v1/live does, without their tags
      parameters:
        - name: id
          in: query
          description: Repeated, once for each content. Required without `totals`.
          schema: {type: array, maxItems: 200, items: {type: string}}
        - name: totals
          in: query
          description: Adds the space's totals, as a content whose `id` is empty.
          schema: {type: string, enum: ['1', 'true']}
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The stream.
          content:
            text/event-stream: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}

  /public/badge.svg:
    get:
      operationId: badge
      tags: [Browser]
      security: []
      summary: Draw a count as a badge
      parameters:
        - name: id
          in: query
          description: The content's id. Required unless `show` begins with `site-`.
          schema: {type: string}
        - name: show
          in: query
          description: '`views`, `visitors`, `likes`, a kind, a choice or a counter; after `site-`, the space''s total.'
          schema: {type: string, default: views}
        - name: label
          in: query
          description: The text before the count, at most 64 bytes.
          schema: {type: string}
        - name: count
          in: query
          description: >-
            Also counts a view, if the space sets `badgeCounts`. Through an image proxy it has no viewer.
          schema: {type: string, enum: ['1', 'true']}
        - $ref: '#/components/parameters/space'
      responses:
        '200':
          description: The badge, never cached. For a mistaken URL it names the mistake.
          content:
            image/svg+xml: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}

  /tally.js:
    get:
      operationId: script
      tags: [Service]
      security: []
      summary: Load the script that counts a page and shows its counts
      responses:
        '200':
          description: The script.
          content:
            text/javascript: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}

  /:
    get:
      operationId: dashboard
      tags: [Service]
      security: []
      summary: Load the dashboard, which asks for a key
      responses:
        '200':
          description: The page.
          content:
            text/html: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}

  /health/live:
    get:
      operationId: isLive
      tags: [Service]
      security: []
      summary: Whether the process answers
      responses:
        '200':
          description: It does.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Health'}}
        default: {$ref: '#/components/responses/Problem'}

  /health/ready:
    get:
      operationId: isReady
      tags: [Service]
      security: []
      summary: Whether the node has started
      description: It stays ready while Redis or MongoDB is away.
      responses:
        '200':
          description: It has.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Health'}}
        default: {$ref: '#/components/responses/Problem'}

  /metrics:
    get:
      operationId: metrics
      tags: [Service]
      x-scope: read
      summary: Read the metrics
      responses:
        '200':
          description: Prometheus text.
          content:
            text/plain: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}

  /openapi.yaml:
    get:
      operationId: contract
      tags: [Service]
      security: []
      summary: Read this file
      responses:
        '200':
          description: This file.
          content:
            application/yaml: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}

components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: An API key.
    token:
      type: http
      scheme: bearer
      description: >-
        A JWT with `sub` and `exp`, signed by HS256 with the space's `jwtSecret`; or an anonymous
        token from `/public/token`; or, for a first like, `new.` and 22 to 64 random letters, digits or dashes.
    jwt:
      type: http
      scheme: bearer
      description: A logged-in user's JWT, as under `token`. An anonymous token is refused.

  parameters:
    space:
      name: space
      in: query
      description: A space; an unknown one is a 404. Without it, `default`.
      schema: {type: string}
    spaceName:
      name: name
      in: path
      required: true
      schema: {type: string, pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$'}
    id:
      name: id
      in: path
      required: true
      description: >-
        The content's id, percent-encoded. Or write `-` here and pass `id` in the query, which also
        works for `.` and `..`, and through proxies that decode slashes.
      schema: {type: string, minLength: 1}
    ids:
      name: id
      in: query
      required: true
      description: Repeated, once for each content.
      schema: {type: array, minItems: 1, maxItems: 200, items: {type: string}}
    page:
      name: id
      in: query
      required: true
      description: >-
        The content's id. On the public routes it may be a canonical link, a tab and the page's address:
        the link holds if it is on the page's site or on a listed one, with or without `www.`.
      schema: {type: string, minLength: 1}
    user:
      name: user
      in: path
      required: true
      description: The user's id, percent-encoded. Or write `-` here and pass `user` in the query.
      schema: {type: string, minLength: 1}
    asker:
      name: user
      in: query
      description: Adds `liked`, for this user.
      schema: {type: string}
    recent:
      name: recent
      in: query
      description: Adds `recent`, this many of the newest likers.
      schema: {type: integer, minimum: 0, maximum: 10}
    recentKind:
      name: kind
      in: query
      description: The kind of the likers in `recent`.
      schema: {type: string, default: like}
    kind:
      name: kind
      in: query
      description: One of the space's kinds, those of its choices included.
      schema: {type: string, default: like}
    at:
      name: at
      in: query
      schema: {$ref: '#/components/schemas/At'}
    key:
      name: Idempotency-Key
      in: header
      schema: {$ref: '#/components/schemas/Key'}
    limit:
      name: limit
      in: query
      schema: {type: integer, minimum: 1, maximum: 1000, default: 50}
    cursor:
      name: cursor
      in: query
      description: The last page's `next`.
      schema: {type: string}
    from:
      name: from
      in: query
      description: The first day, in the space's zone; by default 29 before `to`. At most 3,660 days.
      schema: {type: string, format: date}
    to:
      name: to
      in: query
      description: The last day, included; by default today.
      schema: {type: string, format: date}
    by:
      name: by
      in: query
      description: '`views`, `likes`, a kind, a counter, or a choice for its score.'
      schema: {type: string, default: likes}
    period:
      name: period
      in: query
      description: >-
        Not together with `from` or `to`. With none of the three, `all`. `24h` is the current hour and
        the 23 before it.
      schema: {type: string, enum: [all, today, 24h, 7d, 30d]}
    tag:
      name: tag
      in: query
      description: Only contents with this tag.
      schema: {type: string}
    summedTag:
      name: tag
      in: query
      description: Sums the contents that have this tag now, hidden ones too.
      schema: {type: string}
    prefix:
      name: prefix
      in: query
      description: Only ids that begin with this.
      schema: {type: string}
    offset:
      name: offset
      in: query
      description: Places to skip. A ranking ends at place 1,000.
      schema: {type: integer, minimum: 0, maximum: 1000, default: 0}
    name:
      name: name
      in: path
      required: true
      description: The import's name, 1 to 256 bytes.
      schema: {type: string, minLength: 1}

  responses:
    Problem:
      description: >-
        A refusal: 400 invalid, 401 no valid key or token, 403 not allowed, 404 no such space or
        route, 405 wrong method, 409 at odds with what is stored, 413, 414 or 431 too large, 422 a key
        that was used for another event, 429 too many, 503 a store is away or the service is full. A
        write answered with 503 may have applied; repeating it is safe (for a counter, and a view
        without viewer or cooldown, give a key).
      headers:
        Retry-After:
          description: With 429 and 503, the seconds to wait.
          schema: {type: integer}
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}

  schemas:
    # Shared by requests and answers.
    At:
      type: string
      description: >-
        Dates the event: RFC 3339, or epoch seconds or milliseconds (in JSON also as a number). From
        1970 to at most a minute ahead. Without it, now.
    Key:
      type: string
      description: 1 to 256 bytes. For at least 24 hours, an event that repeats it changes nothing.
    Count: {type: integer, format: int64}
    CarriedCount: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
    CarriedCounter: {type: integer, format: int64, minimum: -9007199254740991, maximum: 9007199254740991}
    By:
      type: integer
      format: int64
      description: What to add to a counter; by default 1.
      minimum: -1000000000
      maximum: 1000000000
    NewTitle:
      type: [string, 'null']
      description: At most 512 bytes. Null or empty removes it.
    Title: {type: string, description: Only if the content has one.}
    Replaced: {type: string, description: 'The kind of the same choice that this like withdrew, if any.'}
    Restarted:
      type: boolean
      description: True if the cursor was from a past that the store no longer has, so that the feed begins again.
    Stale:
      type: boolean
      description: Present, and true, while Redis is away and the answer is from what the node knows.
    Reason:
      type: string
      description: Why a view did not count.
      enum: [cooldown, bot, duplicate]
    Next:
      type: [string, 'null']
      description: The next page's `cursor`; null on the last page.

    # Requests.
    View:
      type: object
      properties:
        user: {type: string}
        ip: {type: string}
        agent: {type: string, maxLength: 2048}
        at: {$ref: '#/components/schemas/At'}
        key: {$ref: '#/components/schemas/Key'}
    Add:
      type: object
      properties:
        by: {$ref: '#/components/schemas/By'}
        at: {$ref: '#/components/schemas/At'}
        key: {$ref: '#/components/schemas/Key'}
    Describe:
      type: object
      description: Needs at least one field. One that is left out stays.
      properties:
        title: {$ref: '#/components/schemas/NewTitle'}
        tags: {type: array, maxItems: 16, items: {type: string, description: 1 to 128 bytes.}}
        hidden: {type: boolean, description: Keeps it out of rankings. It counts and reads as before.}
    Event:
      type: object
      required: [type, content]
      properties:
        type: {type: string, enum: [view, like, unlike, add, describe]}
        content: {type: string}
        user: {type: string, description: Required for a like or an unlike.}
        kind: {type: string}
        ip: {type: string}
        agent: {type: string, maxLength: 2048}
        at: {$ref: '#/components/schemas/At'}
        key: {$ref: '#/components/schemas/Key'}
        counter: {type: string, description: Required for `add`.}
        by: {$ref: '#/components/schemas/By'}
        title: {$ref: '#/components/schemas/NewTitle'}
        tags: {type: array, maxItems: 16, items: {type: string}, description: For `describe`.}
        hidden: {type: boolean, description: For `describe`.}
    Events:
      type: object
      required: [events]
      properties:
        events: {type: array, maxItems: 10000, items: {$ref: '#/components/schemas/Event'}}
    Lookup:
      type: object
      required: [ids]
      properties:
        ids: {type: array, maxItems: 200, items: {type: string}}
        user: {type: string, description: 'Adds `liked`, for this user.'}
        recent: {type: integer, minimum: 0, maximum: 10, description: 'Adds `recent`, this many of the newest likers.'}
        kind: {type: string, description: The kind of those likers; by default `like`.}
    Tags:
      type: object
      required: [tags]
      properties:
        tags: {type: array, maxItems: 16, items: {type: string, description: 1 to 128 bytes.}}
    Baseline:
      type: object
      description: Counts carried over from another system. A field that is left out stays.
      properties:
        views: {$ref: '#/components/schemas/CarriedCount'}
        visitors: {$ref: '#/components/schemas/CarriedCount'}
        likes: {$ref: '#/components/schemas/CarriedCount'}
        kinds: {type: object, additionalProperties: {$ref: '#/components/schemas/CarriedCount'}}
        counters: {type: object, additionalProperties: {$ref: '#/components/schemas/CarriedCounter'}}
        date:
          type: string
          format: date
          description: Makes them this day's counts, which days include too. Not after today.
        total: {type: boolean, description: The numbers are the totals wanted now.}
    Merge:
      type: object
      required: [into]
      properties:
        into: {type: string, description: The target's id.}
    ImportBatch:
      type: object
      description: Holds `events` or `baselines`.
      required: [lines, digest]
      properties:
        from: {type: integer, format: int64, minimum: 0, description: Lines done before this batch.}
        lines: {type: integer, format: int64, minimum: 1, description: Lines done after it.}
        digest: {type: string, description: 'The caller''s hash of those lines, 1 to 256 bytes.'}
        events: {type: array, maxItems: 10000, items: {$ref: '#/components/schemas/Event'}}
        baselines: {type: array, maxItems: 10000, items: {$ref: '#/components/schemas/Imported'}}
    Imported:
      type: object
      description: A content's baseline and tags.
      required: [content]
      properties:
        content: {type: string}
        views: {$ref: '#/components/schemas/CarriedCount'}
        visitors: {$ref: '#/components/schemas/CarriedCount'}
        likes: {$ref: '#/components/schemas/CarriedCount'}
        kinds: {type: object, additionalProperties: {$ref: '#/components/schemas/CarriedCount'}}
        counters: {type: object, additionalProperties: {$ref: '#/components/schemas/CarriedCounter'}}
        tags: {type: array, maxItems: 16, items: {type: string}}
        date: {type: string, format: date}
        total: {type: boolean}

    # Answers.
    Liked:
      type: object
      required: [liked, changed, likes]
      properties:
        liked: {type: boolean}
        changed: {type: boolean}
        likes: {type: integer, format: int64, description: The count of the kind that was sent.}
        replaced: {$ref: '#/components/schemas/Replaced'}
    Added:
      type: object
      required: [count]
      properties:
        count: {$ref: '#/components/schemas/Count'}
    Viewed:
      type: object
      required: [counted]
      properties:
        counted: {type: boolean}
        reason: {$ref: '#/components/schemas/Reason'}
        views: {type: integer, format: int64, description: May be absent while MongoDB is away.}
    Results:
      type: object
      required: [results]
      properties:
        applied: {type: boolean, description: 'For an import''s batch: false if it was sent before.'}
        results: {type: array, items: {$ref: '#/components/schemas/Result'}}
    Result:
      type: object
      description: A view or an addition has `counted`, a like or an unlike `changed`, an invalid item `error`.
      properties:
        counted: {type: boolean}
        reason: {$ref: '#/components/schemas/Reason'}
        changed: {type: boolean}
        replaced: {$ref: '#/components/schemas/Replaced'}
        error: {type: string}
    Content:
      type: object
      required: [id, likes, views, visitors]
      properties:
        id: {type: string}
        likes: {$ref: '#/components/schemas/Count'}
        views: {$ref: '#/components/schemas/Count'}
        visitors: {type: integer, format: int64, description: The sum of each day's distinct viewers.}
        liked: {type: boolean, description: Only if a user is named.}
        kinds: {$ref: '#/components/schemas/Kinds'}
        choices: {$ref: '#/components/schemas/Choices'}
        counters: {$ref: '#/components/schemas/Counters'}
        tags: {type: array, items: {type: string}, description: 'Only if it has any, and never on a public route.'}
        title: {type: string, description: 'Only if it has one, and never on a public route.'}
        hidden: {type: boolean, description: 'Only if true, and never on a public route.'}
        recent: {type: array, items: {$ref: '#/components/schemas/Liker'}, description: 'The newest likers, if asked for.'}
        stale: {$ref: '#/components/schemas/Stale'}
    Kinds:
      type: object
      description: The space's kinds other than `like`, if it has any.
      additionalProperties: {$ref: '#/components/schemas/Kind'}
    Kind:
      type: object
      required: [count]
      properties:
        count: {$ref: '#/components/schemas/Count'}
        liked: {type: boolean, description: Only if a user is named.}
    Choices:
      type: object
      description: The space's choices, if it has any. Each of their kinds is also in `kinds`, or is `likes`.
      additionalProperties: {$ref: '#/components/schemas/Votes'}
    Votes:
      type: object
      required: [count, score]
      properties:
        count: {$ref: '#/components/schemas/Count'}
        score: {type: integer, format: int64, description: The sum of the weights.}
        chosen: {type: [string, 'null'], description: Only if a user is named; null if they hold none of its kinds.}
    Counters:
      type: object
      description: The space's counters, if it has any.
      additionalProperties: {$ref: '#/components/schemas/Count'}
    Found:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Content'}}
        partial: {type: boolean, description: 'Present, and true, if it gave up before the last content.'}
    Contents:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Content'}}
        stale: {$ref: '#/components/schemas/Stale'}
    Likers:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Liker'}}
        next: {$ref: '#/components/schemas/Next'}
        stale: {$ref: '#/components/schemas/Stale'}
    Liker:
      type: object
      required: [user, at]
      properties:
        user: {type: string}
        at: {type: string, format: date-time}
    Likes:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/LikedContent'}}
        next: {$ref: '#/components/schemas/Next'}
        stale: {$ref: '#/components/schemas/Stale'}
    LikedContent:
      type: object
      required: [id, at]
      properties:
        id: {type: string}
        at: {type: string, format: date-time}
    Feed:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/NewLike'}}
        next: {type: string, description: Always set. Keep it for the next call.}
        restarted: {$ref: '#/components/schemas/Restarted'}
    NewLike:
      type: object
      required: [id, user, kind, at]
      properties:
        id: {type: string}
        user: {type: string}
        kind: {type: string}
        at: {type: string, format: date-time}
    OfUser:
      type: object
      description: A page of a user's likes, on the event bus. One before the last may be short or empty.
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/GivenLike'}}
        next: {$ref: '#/components/schemas/Next'}
    GivenLike:
      type: object
      required: [space, id, kind, at]
      properties:
        space: {type: string}
        id: {type: string}
        kind: {type: string}
        at: {type: string, format: date-time}
    Top:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Ranked'}}
    Ranked:
      type: object
      required: [id, count]
      properties:
        id: {type: string}
        count: {$ref: '#/components/schemas/Count'}
        title: {$ref: '#/components/schemas/Title'}
    Hottest:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Hot'}}
    Hot:
      type: object
      required: [id, score]
      properties:
        id: {type: string}
        score: {type: number, format: double}
        title: {$ref: '#/components/schemas/Title'}
    TopTags:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/RankedTag'}}
    RankedTag:
      type: object
      required: [tag, count]
      properties:
        tag: {type: string}
        count: {$ref: '#/components/schemas/Count'}
    LastHours:
      type: object
      required: [hours]
      properties:
        hours: {type: array, items: {$ref: '#/components/schemas/Hour'}}
    Hour:
      type: object
      description: All but `views` are the hour's net change, and so may be negative.
      required: [hour, views, likes]
      properties:
        hour: {type: string, format: date-time, description: 'Its start, in the space''s zone.'}
        views: {$ref: '#/components/schemas/Count'}
        likes: {$ref: '#/components/schemas/Count'}
        kinds: {$ref: '#/components/schemas/Kinds'}
        choices: {$ref: '#/components/schemas/Choices'}
        counters: {$ref: '#/components/schemas/Counters'}
    Days:
      type: object
      required: [days]
      properties:
        days: {type: array, items: {$ref: '#/components/schemas/Day'}}
    Day:
      type: object
      description: All but `views` and `visitors` are the day's net change, and so may be negative.
      required: [date, views, visitors, likes]
      properties:
        date: {type: string, format: date}
        views: {$ref: '#/components/schemas/Count'}
        visitors: {$ref: '#/components/schemas/Count'}
        likes: {$ref: '#/components/schemas/Count'}
        kinds: {$ref: '#/components/schemas/Kinds'}
        choices: {$ref: '#/components/schemas/Choices'}
        counters: {$ref: '#/components/schemas/Counters'}
    Totals:
      type: object
      required: [views, visitors, likes]
      properties:
        views: {$ref: '#/components/schemas/Count'}
        visitors: {$ref: '#/components/schemas/Count'}
        likes: {$ref: '#/components/schemas/Count'}
        kinds: {$ref: '#/components/schemas/Kinds'}
        choices: {$ref: '#/components/schemas/Choices'}
        counters: {$ref: '#/components/schemas/Counters'}
        contents: {type: integer, format: int64, description: 'How many contents have the tag, if one is named.'}
        stale: {$ref: '#/components/schemas/Stale'}
    Changes:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Content'}}
        next: {type: string, description: Always set. Keep it for the next call.}
        restarted: {$ref: '#/components/schemas/Restarted'}
    Spaces:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Rules'}}
    Rules:
      type: object
      required: [name, cooldown, timezone, kinds, ids, origins]
      properties:
        name: {type: string}
        cooldown: {type: string, description: '`0`, `once`, or a duration such as `30m`.'}
        timezone: {type: string}
        kinds: {type: array, items: {type: string}, description: Those that are in no choice.}
        choices:
          type: object
          description: Each choice's kinds, with their weights.
          additionalProperties: {type: object, additionalProperties: {type: integer}}
        counters: {type: array, items: {type: string}}
        trending: {$ref: '#/components/schemas/Trend'}
        ids: {type: string, enum: [exact, url]}
        params: {type: array, items: {type: string}, description: 'The only query parameters that an id keeps, if the space names them.'}
        origins: {type: array, items: {type: string}}
        anonymousLikes: {type: boolean, description: Only if it is false.}
        badgeCounts: {type: boolean, description: Only if it is true.}
        publicRankings: {type: boolean, description: Only if it is true.}
        limits: {$ref: '#/components/schemas/Limits'}
        declared: {type: boolean, description: True if the settings file declares it.}
        hasJwtSecret: {type: boolean}
        activeWebhooks: {type: integer}
        pausedWebhooks: {type: integer, description: Set in the store that this one was copied or restored from.}
    NewRules:
      type: object
      description: As under `spaces` in the settings. What is left out gets its default, but a secret stays.
      properties:
        name: {type: string, description: The same as in the path.}
        cooldown: {type: string}
        timezone: {type: string}
        kinds: {type: array, items: {type: string}}
        choices:
          type: object
          description: Each choice's kinds, with their weights.
          additionalProperties: {type: object, additionalProperties: {type: integer}}
        counters: {type: array, items: {type: string}}
        trending: {$ref: '#/components/schemas/Trend'}
        ids: {type: string, enum: [exact, url]}
        params: {type: array, items: {type: string}}
        origins: {type: array, items: {type: string}}
        jwtSecret: {type: [string, 'null'], description: Null or empty removes it.}
        anonymousLikes: {type: boolean}
        badgeCounts: {type: boolean}
        publicRankings: {type: boolean}
        limits: {$ref: '#/components/schemas/Limits'}
        webhooks: {type: [array, 'null'], items: {$ref: '#/components/schemas/Webhook'}, description: Null or empty removes them.}
        onlyIfNew: {type: boolean, description: 'A space that exists is then a 412, as with `If-None-Match: *`.'}
        declared: {type: boolean, description: 'Ignored, as are the next three, so that an answer can be sent back.'}
        hasJwtSecret: {type: boolean}
        activeWebhooks: {type: integer}
        pausedWebhooks: {type: integer}
    Webhook:
      type: object
      required: [url, secret]
      properties:
        url: {type: string}
        secret: {type: string}
    Limits:
      type: object
      description: What one address may bring to one node's public routes.
      properties:
        requestsPerMinute: {type: integer}
        newIdsPerHour: {type: integer}
        viewersPerDay: {type: integer}
        tokensPerDay: {type: integer}
        liveIds: {type: integer}
    KeyRights:
      type: object
      required: [scope]
      properties:
        scope: {type: string, enum: [read, write, admin]}
        spaces: {type: array, items: {type: string}}
    Trend:
      type: object
      required: [halfLife, weights]
      properties:
        halfLife: {type: string, description: A duration such as `6h`.}
        weights: {type: object, additionalProperties: {type: number, format: double}}
    Progress:
      type: object
      required: [lines, digest]
      properties:
        lines: {$ref: '#/components/schemas/Count'}
        digest: {type: string}
    Restored:
      type: object
      required: [spaces, rows]
      properties:
        spaces: {type: integer}
        rows: {$ref: '#/components/schemas/Count'}
    Token:
      type: object
      required: [token]
      properties:
        token: {type: string}
    PageCounts:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Content'}}
        totals: {$ref: '#/components/schemas/Totals'}
        weights:
          type: object
          description: For each of the space's choices, the weight of each kind, lowest first. Only in a space with choices.
          additionalProperties: {type: object, additionalProperties: {type: integer}}
        stale: {$ref: '#/components/schemas/Stale'}
    Health:
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [ok]}
    Problem:
      type: object
      description: RFC 9457.
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: Names the field and the limit.}
