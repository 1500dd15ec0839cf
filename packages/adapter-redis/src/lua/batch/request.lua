-- Opens the batch script, which runs many operations on one shard as one atomic step.
-- KEYS: receipts, records, texts, index; for the state's shard also heads, values, keys, expiries.
-- ARGV: the request as JSON (`Request` in batch/request.ts), then its operations' texts, unless they were uploaded.
--       Texts hold users' JSON, and are never parsed here.

local RECORDS, TEXTS, INDEX = KEYS[2], KEYS[3], KEYS[4]

local request = cjson.decode(ARGV[1])

-- The engine's clock, which set the jobs' times and so judges them. Leases and rate limits use the server's.
local engineNow = request.now

-- Operations by name. Each takes its arguments and gives its result.
-- `reads` change nothing that matters, `repeatable` ones are safe to run twice, and `once` ones are not.
local reads, repeatable, once = {}, {}, {}

-- The operation that is running: its place in the batch, and where its texts start in ARGV.
local step, textOffset = 0, 0

local function text(number)
  return ARGV[textOffset + number]
end
