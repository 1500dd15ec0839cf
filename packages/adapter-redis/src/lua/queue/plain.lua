-- Short cuts for plain jobs: those with no group, options, notes or earlier runs. Most jobs stay plain from start to
-- end, and making a table of each takes longer than Redis's own work.
-- Each short cut writes straight to Redis, so it takes only jobs that this script has not loaded. Unless all its jobs
-- qualify, it changes nothing and gives nothing, and the caller takes the long way.

local Plain = {}

-- The fields and the records of these jobs, if all are stored as plain and none is loaded.
local function readPlain(inbox, ids)
  local jobs, prefix, fields = inbox.jobs, inbox.prefix, {}
  for i = 1, #ids do
    if jobs[ids[i]] ~= nil then return end
    fields[i] = prefix .. ids[i]
  end
  local records = readFields(RECORDS, fields)
  for i = 1, #ids do
    if not (records[i] and isPlainRecord(records[i])) then return Jobs.remember(inbox, ids, fields, records) end
  end
  return fields, records
end

-- Adds rows as in enqueue.lua, if all are new and for one inbox.
function Plain.add(inbox, rows)
  local jobs, prefix, target, fields, isListed = inbox.jobs, inbox.prefix, rows[1][1], {}, {}
  for i = 1, #rows do
    local row = rows[i]
    local id = row[2]
    if row[1] ~= target or row[6] or type(row[5]) == 'table' or isListed[id] or jobs[id] ~= nil then return end
    fields[i], isListed[id] = prefix .. id, true
  end
  local stored = readFields(RECORDS, fields)
  for i = 1, #rows do
    if stored[i] then return end
  end
  local records, texts, entries = {}, {}, {}
  for i = 1, #rows do
    local row, rank, at = rows[i], newRank(inbox, 0), 2 * i
    local place = readyPlace(row[3], rank)
    records[at - 1], records[at] = fields[i], plainRecord(place, rank, row[3], row[4])
    texts[at - 1], texts[at] = fields[i], text(row[5])
    entries[at - 1], entries[at] = '0', prefix .. place .. row[2]
  end
  callInChunks('HSET', RECORDS, records)
  callInChunks('HSET', TEXTS, texts)
  callInChunks('ZADD', INDEX, entries)
  inbox.newsAtStep = step
  return true
end

-- Moves the jobs of these index entries to `place`, if all fit in both bounds. Gives them as `describeAll` does.
function Plain.start(inbox, entries, ids, place, softBytes, maxBytes)
  local fields, stored = readPlain(inbox, ids)
  if not fields then return end
  local records, newEntries, entryStart, bytes = {}, {}, inbox.prefix .. place, 0
  for i = 1, #ids do
    local _, _, rank, functionId, size = unpackRecord(PLAIN_LAYOUT, stored[i])
    if bytes >= softBytes or bytes + size > maxBytes then return end
    local at = 2 * i
    records[at - 1], records[at] = fields[i], plainRecord(place, rank, functionId, size)
    newEntries[at - 1], newEntries[at] = '0', entryStart .. ids[i]
    bytes = bytes + size
  end
  callInChunks('HSET', RECORDS, records)
  callInChunks('ZREM', INDEX, entries)
  callInChunks('ZADD', INDEX, newEntries)
  return { ids, readFields(TEXTS, fields), {} }
end

-- Erases these jobs, if each is at its place.
function Plain.erase(inbox, ids, places)
  local fields, records = readPlain(inbox, ids)
  if not fields then return end
  local entries = {}
  for i = 1, #ids do
    local _, place = unpackRecord(PLACE_LAYOUT, records[i])
    if place ~= places[i] then return end
    entries[i] = inbox.prefix .. place .. ids[i]
  end
  callInChunks('HDEL', RECORDS, fields)
  callInChunks('HDEL', TEXTS, fields)
  callInChunks('ZREM', INDEX, entries)
  return true
end
