-- The small named values of a shard, cached for the length of a script and written together.
--
--   counter                   the last number given to an inbox
--   inbox:<key>               see inboxes.lua
--   <prefix><id>              see jobs.lua
--   group:<prefix><group>     the id of the group's last job
--   dedup:<prefix><key>       the id of the job that holds the key

local Records = {}
local knownRecords, changedRecords = {}, {}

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
