-- Opens every script.
-- Gives: the server's clock, and variadic commands over lists of any length.

local call, format, sub = redis.call, string.format, string.sub

local time = redis.pcall('TIME')
if time.err then return time end
local serverNow = time[1] * 1000 + math.floor(time[2] / 1000)

-- `unpack` fails near 8,000 items. Even, so that a chunk never splits a pair.
local CHUNK = 1000

-- No UTF-8 text holds this byte, so it sorts after everything that shares a prefix.
local LAST = '\255'

local function callInChunks(command, key, items)
  for first = 1, #items, CHUNK do
    call(command, key, unpack(items, first, math.min(first + CHUNK - 1, #items)))
  end
end

-- One value for each field, which is false where the hash has none.
local function readFields(key, fields)
  if #fields == 0 then return {} end
  local values = call('HMGET', key, unpack(fields, 1, math.min(CHUNK, #fields)))
  for first = CHUNK + 1, #fields, CHUNK do
    local chunk = call('HMGET', key, unpack(fields, first, math.min(first + CHUNK - 1, #fields)))
    for i = 1, #chunk do values[first + i - 1] = chunk[i] end
  end
  return values
end

-- Applies a map from field to value, where false deletes.
local function writeFields(key, changes)
  local stored, storedCount, deleted = {}, 0, {}
  for field, value in pairs(changes) do
    if value then
      stored[storedCount + 1], stored[storedCount + 2] = field, value
      storedCount = storedCount + 2
    else
      deleted[#deleted + 1] = field
    end
  end
  callInChunks('HDEL', key, deleted)
  callInChunks('HSET', key, stored)
end
