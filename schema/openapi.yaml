openapi: 3.1.0
info:
  title: Topos
  version: 0.1.0
  description: >
    Place recognition for robots. JSON is UTF-8. Replies give times in RFC 3339; requests may also
    use Unix seconds. An unknown field or parameter is an error. Every error is an RFC 9457 problem,
    and 429 and 503 carry Retry-After. A call that changes a model answers once the change is in
    use. x-role is the least role that may call: read, predict, teach or admin, each including those
    before it.
servers: [{url: 'http://127.0.0.1:7450'}]
security: [{token: []}, {}]

paths:
  /healthz:
    get:
      summary: Answers once the server can serve
      x-role: none
      responses:
        '200': {description: Serving, content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}}
        default: &problem {$ref: '#/components/responses/Problem'}
  /metrics:
    get:
      summary: Prometheus metrics, of the environments that the token may see
      x-role: read
      responses:
        '200': {description: The text format, content: {text/plain: {}}}
        default: *problem
  /v1/whoami:
    get:
      summary: What the caller may do
      x-role: read
      responses:
        '200': {description: The caller, content: {application/json: {schema: {$ref: '#/components/schemas/Caller'}}}}
        default: *problem
  /v1/tokens:
    get:
      summary: List tokens. This and the other calls on the whole server need a token that is not tied to environments
      x-role: admin
      parameters: &paging
        - &limit {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 100}}
        - &after {name: after, in: query, description: The last page's next, schema: {type: string}}
      responses:
        '200': {description: Tokens, content: {application/json: {schema: {$ref: '#/components/schemas/Page', properties: {items: {items: {$ref: '#/components/schemas/Token'}}}}}}}
        default: *problem
    post:
      summary: Make a token. The first is made by toposd --create-admin-token
      x-role: admin
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewToken'}}}}
      responses:
        '201': {description: 'The token, with its secret, which is never shown again', content: {application/json: {schema: {$ref: '#/components/schemas/Token', required: [token]}}}}
        default: *problem
  /v1/tokens/{id}:
    parameters:
      - &id {name: id, in: path, required: true, schema: {type: integer}}
    delete:
      summary: Revoke a token
      x-role: admin
      responses: &done
        '204': {description: Done}
        default: *problem
  /v1/backup:
    get:
      summary: The whole store, while it serves
      x-role: admin
      responses:
        '200': {description: A tar that unpacks to a data folder, content: {application/x-tar: {}}}
        default: *problem
  /v1/check:
    get:
      summary: Check the store's integrity
      x-role: admin
      responses:
        '200': {description: What was found, content: {application/json: {schema: {$ref: '#/components/schemas/Check'}}}}
        default: *problem

  /v1/environments:
    get:
      summary: List the environments that the token may see, by name
      x-role: read
      parameters: *paging
      responses:
        '200': {description: Environments, content: {application/json: {schema: {$ref: '#/components/schemas/Page', properties: {items: {items: {$ref: '#/components/schemas/Environment'}}}}}}}
        default: *problem
  /v1/environments/{name}:
    parameters:
      - &name {name: name, in: path, required: true, schema: {type: string, pattern: '^[A-Za-z0-9_-]+$'}}
    put:
      summary: Create an environment. 409 if it exists with other settings than those given
      x-role: admin
      requestBody: &settings {content: {application/json: {schema: {$ref: '#/components/schemas/Settings'}}}}
      responses:
        '200': &environment {description: The environment, content: {application/json: {schema: {$ref: '#/components/schemas/Environment'}}}}
        '201': *environment
        default: *problem
    get:
      summary: Settings and statistics, with an ETag
      x-role: read
      responses:
        '200': *environment
        '304': {description: Unchanged since the ETag in If-None-Match}
        default: *problem
    patch:
      summary: Change any settings but features
      x-role: admin
      requestBody: *settings
      responses:
        '200': *environment
        default: *problem
    delete:
      summary: Delete an environment, leaving nothing of it on disk
      x-role: admin
      responses: *done

  /v1/environments/{name}/batches:
    parameters: [*name]
    post:
      summary: Teach. One bad frame refuses the whole batch; a blank one is left out and listed
      x-role: teach
      parameters:
        - &robot {name: robot, in: query, schema: {type: string}}
        - &sequence {name: sequence, in: query, schema: {type: string}}
        - {name: replace, in: query, description: Forget this place's old look in the same version, schema: {type: string}}
        - &key {name: Idempotency-Key, in: header, description: Makes a retry harmless. With other content it is a 422, schema: {type: string}}
        - &prefer {name: Prefer, in: header, description: respond-async answers once it is safely queued, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/NewBatch'}}
          multipart/form-data: {schema: {description: Each field's name is a place and its file name the frame's name, type: object}}
      responses:
        '201': &batch {description: The row of the history, content: {application/json: {schema: {$ref: '#/components/schemas/Batch'}}}}
        '202': {<<: *batch, description: 'Queued, or held for approval'}
        default: *problem
    get:
      summary: The history, in which every change is a row
      x-role: read
      parameters:
        - *limit
        - *after
        - *robot
        - {name: order, in: query, schema: {enum: [oldest, newest], default: oldest}}
        - {name: flagged, in: query, schema: {type: boolean}}
        - {name: state, in: query, schema: {$ref: '#/components/schemas/State'}}
      responses:
        '200': &batches {description: Batches, content: {application/json: {schema: {$ref: '#/components/schemas/Page', properties: {items: {items: {$ref: '#/components/schemas/Batch'}}}}}}}
        default: *problem
  /v1/environments/{name}/batches/{id}:
    parameters: [*name, *id]
    get:
      summary: One row of the history
      x-role: read
      responses: &one_batch
        '200': *batch
        default: *problem
    delete:
      summary: Retract a batch
      x-role: admin
      parameters:
        - &dry_run {name: dry_run, in: query, description: 'Say what would change, and change nothing', schema: {type: boolean}}
      responses: &corrected
        '200':
          description: The new row of the history, or what a dry run would change
          content: {application/json: {schema: {oneOf: [{$ref: '#/components/schemas/Batch'}, {$ref: '#/components/schemas/DryRun'}]}}}
        '202': &interrupted {<<: *batch, description: Still queued because the server is stopping; it takes effect at the next start}
        default: *problem
  /v1/environments/{name}/batches/{id}/approve:
    parameters: [*name, *id]
    post:
      summary: Learn a held batch, or try a failed one again
      x-role: admin
      responses: {'200': *batch, '202': *interrupted, default: *problem}
  /v1/environments/{name}/batches/{id}/reject:
    parameters: [*name, *id]
    post: {summary: Discard a held batch, x-role: admin, responses: *one_batch}
  /v1/environments/{name}/places/{place}/frames:
    parameters:
      - *name
      - &place {name: place, in: path, required: true, description: 'Percent-encoded; a slash is %2F', schema: {type: string}}
    post:
      summary: Teach one frame. A robot's frames gather on disk until they form a batch
      x-role: teach
      parameters:
        - *robot
        - *sequence
        - *key
        - {name: name, in: query, schema: {type: string}}
        - &time {name: time, in: query, description: When the frame was taken, schema: {$ref: '#/components/schemas/GivenTime'}}
        - {name: x, in: query, schema: {type: number}}
        - {name: 'y', in: query, schema: {type: number}}
        - {name: theta, in: query, schema: {type: number}}
        - &encoding {name: encoding, in: query, description: 'For raw pixels, with width and height', schema: {$ref: '#/components/schemas/Encoding'}}
        - &width {name: width, in: query, schema: {type: integer}}
        - &height {name: height, in: query, schema: {type: integer}}
        - &stride {name: stride, in: query, description: 'Bytes in a row, if rows are padded', schema: {type: integer}}
      requestBody:
        required: true
        content:
          '*/*': {schema: {description: An image}}
          application/json: {schema: {$ref: '#/components/schemas/Frame'}}
          multipart/form-data: {schema: {description: One file, type: object}}
      responses:
        '202': {description: On disk, content: {application/json: {schema: {$ref: '#/components/schemas/PendingFrame'}}}}
        default: *problem
  /v1/environments/{name}/flush:
    parameters: [*name]
    post:
      summary: Learn the frames that have gathered, of one robot or of all
      x-role: teach
      parameters: [*robot, *prefer]
      responses:
        '200': *batches
        default: *problem

  /v1/environments/{name}/predict:
    parameters: [*name]
    post:
      summary: Ask where frames were taken. Server-Timing gives the stages in milliseconds, as it does for teaching
      x-role: predict
      parameters:
        - {<<: *robot, description: Adds tracking}
        - *time
        - {name: explain, in: query, schema: {type: boolean}}
        - *encoding
        - *width
        - *height
        - *stride
      requestBody:
        required: true
        content:
          '*/*': {schema: {description: 'JPEG, PNG, BMP or PNM, told by its bytes, or raw pixels'}}
          application/json:
            schema:
              oneOf:
                - {$ref: '#/components/schemas/Frame'}
                - {type: object, required: [frames], properties: {frames: {type: array, items: {$ref: '#/components/schemas/Frame'}}}}
          multipart/form-data: {schema: {description: Files under any field names, type: object}}
      responses:
        '200':
          description: One prediction, or a list for "frames" and for a form with several files
          content:
            application/json:
              schema:
                oneOf:
                  - {$ref: '#/components/schemas/Prediction'}
                  - {$ref: '#/components/schemas/Page', properties: {items: {items: {$ref: '#/components/schemas/Prediction'}}}}
        default: *problem
  /v1/environments/{name}/robots:
    parameters: [*name]
    get:
      summary: The robots that have asked since the server started, by name
      x-role: read
      parameters: *paging
      responses:
        '200': {description: Robots, content: {application/json: {schema: {$ref: '#/components/schemas/Page', properties: {items: {items: {$ref: '#/components/schemas/Robot'}}}}}}}
        default: *problem
  /v1/environments/{name}/events:
    parameters: [*name]
    get:
      summary: Server-sent events. "place" has {robot, place, confidence, time} and "version" has {version}
      x-role: read
      responses:
        '200': {description: A stream, content: {text/event-stream: {}}}
        default: *problem
  /v1/environments/{name}/review:
    parameters: [*name]
    get:
      summary: Frames that were not recognised, kept while the setting review is on
      x-role: read
      parameters: *paging
      responses:
        '200': {description: Frames, content: {application/json: {schema: {$ref: '#/components/schemas/Page', properties: {items: {items: {$ref: '#/components/schemas/ReviewFrame'}}}}}}}
        default: *problem
    post:
      summary: Label and teach some of them
      x-role: teach
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ReviewLabels'}}}}
      responses:
        '201': *batch
        '202': {<<: *batch, description: Held for approval}
        default: *problem
  /v1/environments/{name}/review/{id}:
    parameters: [*name, *id]
    delete: {summary: Discard one, x-role: teach, responses: *done}
  /v1/environments/{name}/review/{id}/thumbnail:
    parameters: [*name, *id]
    get:
      summary: Its picture
      x-role: read
      responses: &thumbnail
        '200': {description: A small JPEG, content: {image/jpeg: {}}}
        default: *problem

  /v1/environments/{name}/vectors:
    parameters: [*name]
    get:
      summary: The frames that the model keeps, by id
      x-role: read
      parameters:
        - *limit
        - *after
        - *robot
        - {name: place, in: query, schema: {type: string}}
        - {name: batch, in: query, schema: {type: integer}}
        - {name: since, in: query, schema: {$ref: '#/components/schemas/GivenTime'}}
        - {name: until, in: query, schema: {$ref: '#/components/schemas/GivenTime'}}
      responses:
        '200': {description: Vectors, content: {application/json: {schema: {$ref: '#/components/schemas/Page', properties: {items: {items: {$ref: '#/components/schemas/Vector'}}}}}}}
        default: *problem
  /v1/environments/{name}/vectors/{id}:
    parameters: [*name, *id]
    get:
      summary: One vector's provenance
      x-role: read
      responses:
        '200': {description: The vector, content: {application/json: {schema: {$ref: '#/components/schemas/Vector'}}}}
        default: *problem
    patch:
      summary: Relabel a vector
      x-role: admin
      parameters: [*dry_run]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [place], properties: {place: {type: string}}}}}}
      responses: *corrected
    delete:
      summary: Delete a vector
      x-role: admin
      parameters:
        - *dry_run
        - {name: erase, in: query, description: 'Also remove any stored frame with this id from the disk, old versions included', schema: {type: boolean}}
      responses: *corrected
  /v1/environments/{name}/vectors/{id}/thumbnail:
    parameters: [*name, *id]
    get: {summary: A vector's picture; 404 if it has none, x-role: read, responses: *thumbnail}
  /v1/environments/{name}/origins:
    parameters: [*name]
    get:
      summary: The present vectors, counted by the batch that brought them
      x-role: read
      parameters: *paging
      responses:
        '200': {description: Counts, content: {application/json: {schema: {$ref: '#/components/schemas/Page', properties: {items: {items: {$ref: '#/components/schemas/Origin'}}}}}}}
        default: *problem
  /v1/environments/{name}/corrections:
    parameters: [*name]
    post:
      summary: Relabel or delete all the vectors that match
      x-role: admin
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Correction'}}}}
      responses: *corrected
  /v1/environments/{name}/places/{place}:
    parameters: [*name, *place]
    patch:
      summary: Rename a place, or merge it into one that exists
      x-role: admin
      parameters: [*dry_run]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [name], properties: {name: {type: string}}}}}}
      responses: *corrected
    delete: {summary: Delete a place, x-role: admin, parameters: [*dry_run], responses: *corrected}

  /v1/environments/{name}/versions:
    parameters: [*name]
    get:
      summary: The versions that are kept, oldest first
      x-role: read
      parameters: *paging
      responses:
        '200': {description: Versions, content: {application/json: {schema: {$ref: '#/components/schemas/Page', properties: {items: {items: {$ref: '#/components/schemas/Version'}}}}}}}
        default: *problem
  /v1/environments/{name}/versions/{id}:
    parameters: [*name, *id]
    patch:
      summary: Pin a version, so that it is kept, or unpin it
      x-role: admin
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [pinned], properties: {pinned: {type: boolean}}}}}}
      responses:
        '200': {description: The version, content: {application/json: {schema: {$ref: '#/components/schemas/Version'}}}}
        default: *problem
  /v1/environments/{name}/versions/{id}/compare:
    parameters: [*name, *id]
    get:
      summary: Vectors gained and lost from this version to another
      x-role: read
      parameters:
        - {name: to, in: query, description: By default the current version, schema: {type: integer}}
      responses:
        '200': {description: The difference, content: {application/json: {schema: {$ref: '#/components/schemas/Comparison'}}}}
        default: *problem
  /v1/environments/{name}/rollback:
    parameters: [*name]
    post:
      summary: Go back to a version, by its number or to a time. This makes a new version
      x-role: admin
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Rollback'}}}}
      responses: *corrected
  /v1/environments/{name}/retractions:
    parameters: [*name]
    post:
      summary: Retract all that a robot taught since a time
      x-role: admin
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Retraction'}}}}
      responses: *corrected
  /v1/environments/{name}/export:
    parameters: [*name]
    get:
      summary: The environment as one file
      x-role: admin
      parameters:
        - {name: history, in: query, schema: {type: boolean, default: true}}
      responses:
        '200': {description: The file, content: {application/octet-stream: {}}}
        default: *problem
  /v1/environments/{name}/import:
    parameters: [*name]
    post:
      summary: Create the environment from an exported file
      x-role: admin
      parameters:
        - {name: replace, in: query, description: Replace one that exists in one step, schema: {type: boolean}}
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses:
        '201': *environment
        default: *problem

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Problem: {description: An error, content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}}
  schemas:
    Problem:
      type: object
      additionalProperties: false
      required: [type, title, status, detail]
      properties:
        type: &text {type: string}
        title: *text
        status: &integer {type: integer}
        detail: {type: string, description: 'The cause, the field or frame at fault, and the remedy'}
    Page:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array}
        next: {type: [string, 'null'], description: Give it as after for the next page}
    GivenTime: {type: [string, number], description: 'RFC 3339, or Unix seconds'}
    Encoding: {enum: [mono8, rgb8, bgr8, yuyv]}
    State: {enum: [queued, learned, skipped, held, rejected, failed, retracted, undone], description: undone is by a rollback}
    Role: {enum: [read, predict, teach, admin]}
    Pose:
      type: [object, 'null']
      additionalProperties: false
      required: [x, 'y']
      properties: {x: &number {type: number}, 'y': *number, theta: *number}
    Health: {type: object, additionalProperties: false, required: [status, tokens], properties: {status: {const: ok}, tokens: {type: boolean, description: Whether other calls need one}}}

    Settings:
      type: object
      properties: &setting_fields
        features: {type: string, default: robust, description: 'robust, paper, sift, vector or a CRFH expression'}
        method: {enum: [memory-controlled, fixed-partition, error-driven, batch], default: memory-controlled}
        reduction: {enum: [decisions, span], default: decisions, description: span is the paper's}
        C: &automatic {anyOf: [{type: number}, {const: auto}], default: auto}
        gamma: *automatic
        tau: *automatic
        max_vectors: {type: integer, default: 5000}
        errors_per_update: {type: integer, default: 10, description: Of the error-driven method}
        strictness: {type: number, default: 0.5, description: How readily a frame is not recognised; 0 means never}
        thumbnails: {type: boolean, default: true}
        hold_flagged: {type: boolean, default: false, description: Hold batches that contradict the model for approval}
        review: {type: boolean, default: false, description: Keep frames that were not recognised}
        trigger: {enum: [any-place, every-place], default: any-place, description: Which places need trigger_frames for streamed frames to form a batch}
        trigger_frames: {type: integer, default: 50}
        quiet_seconds: {type: number, default: 10, description: Streamed frames also form a batch after this long without one; 0 means never}
        frozen: {type: boolean, default: false, description: Writes get 503}
    Environment:
      type: object
      additionalProperties: false
      required: [name, features, method, recipe, version, support_vectors, frames_taught, model_bytes, places, cues,
                 fitted_gamma, created, updated, queued, pending_frames, recent_accuracy, robots_online]
      properties:
        <<: *setting_fields
        name: *text
        recipe: {type: string, description: The features in full}
        version: *integer
        support_vectors: *integer
        frames_taught: {type: integer, description: 'Frames of all batches in effect, skipped ones too'}
        model_bytes: *integer
        places: {type: array, items: {type: object, additionalProperties: false, required: [name, vectors, frames_taught], properties: {name: *text, vectors: *integer, frames_taught: *integer}}}
        cues: {type: array, items: {type: object, additionalProperties: false, required: [name, weight], properties: {name: *text, weight: *number}}}
        fitted_gamma: &maybe_number {type: [number, 'null']}
        created: &instant {type: string, format: date-time}
        updated: *instant
        queued: {type: integer, description: Operations that wait}
        pending_frames: {type: integer, description: Streamed frames that are in no batch yet}
        recent_accuracy: &maybe_share {type: [number, 'null'], minimum: 0, maximum: 1}
        robots_online: *integer

    Frame:
      description: Has image or vector. place is for batches alone
      type: object
      additionalProperties: false
      properties:
        place: *text
        image: {type: string, description: 'Base64, which may be wrapped, or a data: URL'}
        vector: {type: array, items: *number}
        name: &maybe_text {type: [string, 'null']}
        time: {$ref: '#/components/schemas/GivenTime'}
        pose: {$ref: '#/components/schemas/Pose'}
        encoding: {$ref: '#/components/schemas/Encoding'}
        width: *integer
        height: *integer
        stride: *integer
    NewBatch:
      type: object
      additionalProperties: false
      required: [frames]
      properties:
        robot: *maybe_text
        sequence: *maybe_text
        frames: {type: array, minItems: 1, items: {$ref: '#/components/schemas/Frame', required: [place]}}
    Batch:
      type: object
      additionalProperties: false
      required: [id, kind, state, version, time, robot, sequence, frames, places, accuracy, confusions, novelty, flagged,
                 contradictions, blank, set_aside, gained, lost, support_vectors, frames_taught, seconds, detail]
      properties:
        id: *integer
        kind: {enum: [teach, correction, settings, rollback, retraction, erasure]}
        state: {$ref: '#/components/schemas/State'}
        version: {type: [integer, 'null'], description: In use after it; null while it is queued}
        time: *instant
        robot: *maybe_text
        sequence: *maybe_text
        frames: *integer
        places: {type: array, items: {type: object, additionalProperties: false, required: [name, frames, right], properties: {name: *text, frames: *integer, right: *integer}}}
        accuracy: {<<: *maybe_share, description: Of the model before it learned this batch}
        confusions: {description: Wrong guesses only, type: array, items: {type: object, additionalProperties: false, required: [taught, guessed, count], properties: {taught: *text, guessed: *maybe_text, count: *integer}}}
        novelty: *maybe_number
        flagged: &switch {type: boolean}
        contradictions: {type: integer, description: Frames that the model confidently gave another place}
        blank: {type: array, items: {type: object, additionalProperties: false, required: [index, name], properties: {index: *integer, name: *maybe_text}}}
        set_aside: {type: array, items: {type: object, additionalProperties: false, required: [index, name, place], properties: {index: *integer, name: *maybe_text, place: *text}}}
        gained: *integer
        lost: *integer
        support_vectors: *integer
        frames_taught: *integer
        seconds: *number
        detail: *maybe_text
        method: &how {enum: [replayed, dropped], description: Of a retraction}
        retracted: &ids {type: array, items: *integer}
    PendingFrame:
      type: object
      additionalProperties: false
      required: [id, pending, blank]
      properties:
        id: {type: [integer, 'null'], description: 'null for a blank frame, which is left out'}
        pending: {type: integer, description: This robot's frames that wait}
        blank: *switch

    Prediction:
      type: object
      additionalProperties: false
      required: [place, confidence, version, candidates]
      properties:
        place: {type: [string, 'null'], description: null when the frame is not recognised}
        confidence: &share {type: number, minimum: 0, maximum: 1}
        version: *integer
        candidates: {type: array, maxItems: 5, items: {type: object, additionalProperties: false, required: [place, probability], properties: {place: *text, probability: *share}}}
        tracked: {type: object, additionalProperties: false, required: [place, confidence], properties: {place: *maybe_text, confidence: *share}}
        blank: {const: true}
        explanation:
          description: For the winner and the runner-up
          type: array
          items:
            type: object
            additionalProperties: false
            required: [place, vectors]
            properties:
              place: *text
              vectors: {type: array, items: {$ref: '#/components/schemas/Vector', required: [similarity, contribution]}}
    Vector:
      type: object
      additionalProperties: false
      required: [id, place, batch, robot, sequence, name, time, pose, weight]
      properties:
        id: *integer
        place: *text
        batch: *integer
        robot: *maybe_text
        sequence: *maybe_text
        name: *maybe_text
        time: {type: [string, 'null'], format: date-time}
        pose: {$ref: '#/components/schemas/Pose'}
        weight: *number
        thumbnail: {type: boolean, description: Whether it has one}
        similarity: {type: number, description: In an explanation}
        contribution: {type: number, description: In an explanation}
    Robot:
      type: object
      additionalProperties: false
      required: [robot, place, confidence, last_contact, frames, unrecognised_share]
      properties: {robot: *text, place: *maybe_text, confidence: *share, last_contact: *instant, frames: *integer, unrecognised_share: *share}
    ReviewFrame:
      type: object
      additionalProperties: false
      required: [id, robot, time]
      properties: {id: *integer, robot: *maybe_text, time: *instant}
    ReviewLabels:
      type: object
      required: [frames]
      properties:
        frames: {type: array, items: {type: object, required: [id, place], properties: {id: *integer, place: *text}}}
    Origin: {type: object, additionalProperties: false, required: [batch, vectors], properties: {batch: *integer, vectors: *integer}}

    Correction:
      type: object
      required: [match, place]
      properties:
        match:
          description: A vector must meet every condition given, and one must be given
          type: object
          properties:
            ids: *ids
            place: *text
            robot: *text
            batch: *integer
            since: {$ref: '#/components/schemas/GivenTime'}
            until: {$ref: '#/components/schemas/GivenTime'}
            polygon: {type: array, minItems: 3, items: {type: array, minItems: 2, maxItems: 2, items: *number}}
        place: {type: [string, 'null'], description: null deletes them}
        dry_run: *switch
    Rollback:
      type: object
      properties: {version: *integer, time: {$ref: '#/components/schemas/GivenTime'}, dry_run: *switch}
    Retraction:
      type: object
      required: [robot, since]
      properties: {robot: *text, since: {$ref: '#/components/schemas/GivenTime'}, dry_run: *switch}
    DryRun:
      type: object
      additionalProperties: false
      required: [dry_run, vectors, places]
      properties:
        dry_run: {const: true}
        vectors: {type: integer, description: Present vectors that would be relabelled or dropped}
        places: {type: array, items: {type: object, additionalProperties: false, required: [name, vectors], properties: {name: *text, vectors: *integer}}}
        version: {type: integer, description: That a rollback would go to}
        gained: {type: integer, description: Vectors that a rollback would bring back}
        method: *how
        retracted: *ids
    Version:
      type: object
      additionalProperties: false
      required: [version, time, batch, kind, support_vectors, pinned, current]
      properties: {version: *integer, time: *instant, batch: {type: [integer, 'null']}, kind: *maybe_text, support_vectors: *integer, pinned: *switch, current: *switch}
    Comparison:
      type: object
      additionalProperties: false
      required: [from, to, gained, lost, places]
      properties:
        from: *integer
        to: *integer
        gained: *integer
        lost: *integer
        places: {type: array, items: {type: object, additionalProperties: false, required: [name, gained, lost], properties: {name: *text, gained: *integer, lost: *integer}}}

    Check:
      type: object
      additionalProperties: false
      required: [ok, environments]
      properties:
        ok: *switch
        environments: {type: array, items: {type: object, additionalProperties: false, required: [name, ok, problems], properties: {name: *text, ok: *switch, problems: {type: array, items: *text}}}}
    NewToken:
      type: object
      required: [role]
      properties:
        name: *maybe_text
        role: &role {$ref: '#/components/schemas/Role'}
        environments: &scope {type: [array, 'null'], items: *text, description: null means all}
        robot: {type: [string, 'null'], description: Fixes the robot in provenance and tracking}
    Token:
      type: object
      additionalProperties: false
      required: [id, name, role, environments, robot, created]
      properties: {id: *integer, name: *maybe_text, role: *role, environments: *scope, robot: *maybe_text, created: *instant, token: *text}
    Caller:
      type: object
      additionalProperties: false
      required: [tokens, role, robot, environments]
      properties: {tokens: {type: boolean, description: Whether this server needs them}, role: *role, robot: *maybe_text, environments: *scope}
