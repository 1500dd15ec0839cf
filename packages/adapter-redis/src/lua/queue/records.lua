-- The small named values of a shard, cached for the length of a script and written together.
--
--   counter                   the last number given to an inbox or a shared body
--   body:<number>             see bodies.lua
--   inbox:<key>               see inboxes.lua
--   <prefix><id>              see jobs.lua
--   group:<prefix><group>     the id of the group's last job
--   key:<prefix><key>         see keys.lua
--   dedup:<prefix><key>       the id of the job that holds the key

local Records = {}
local knownRecords, changedRecords = {}, {}

-- The texts to write, by field. False deletes.
local changedTexts = {}

-- In a shard of format 2, this starts the counter and every inbox's record. A script of format 1 fails on either, so
-- it stops at the first inbox that it touches, before it has changed or delivered any job.
local FORMAT_MARK = '\2'

-- Gives the record's mark, which may be empty, and the rest.
local function splitMark(record)
  if sub(record, 1, 1) == FORMAT_MARK then return FORMAT_MARK, sub(record, 2) end
  return '', record
end

function Records.load(fields)
  local missing = {}
  for _, field in ipairs(fields) do
    if knownRecords[field] == nil then missing[#missing + 1] = field end
  end
  for i, value in ipairs(readFields(RECORDS, missing)) do knownRecords[missing[i]] = value end
end

function Records.get(field)
  if knownRecords[field] == nil then knownRecords[field] = call('HGET', RECORDS, field) end
  return knownRecords[field]
end

-- False deletes.
function Records.put(field, value)
  knownRecords[field], changedRecords[field] = value, value
end

-- Gives the shard's mark, and the last number.
function Records.counter()
  return splitMark(Records.get('counter') or '0')
end

-- Numbers are never reused, so nothing that was left under one can appear under a new name. The counter is written
-- at once, ahead of anything that bears the number.
function Records.nextNumber()
  local mark, last = Records.counter()
  Records.put('counter', mark .. (last + 1))
  call('HSET', RECORDS, 'counter', knownRecords.counter)
  return last + 1
end
