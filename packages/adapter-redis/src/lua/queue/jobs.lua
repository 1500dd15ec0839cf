-- Loads and saves jobs. Code changes a job's table and calls `touch`; `save` then writes all changes in a few
-- variadic commands, and keeps the index true.
--
-- A job is a record, a text (its content), up to three more texts (its notes), and one index entry:
-- <inbox prefix><place><id>. The index is sorted by bytes, and a place starts with the status:
--
--   w=<function>\0<rank>    waiting, and free to run      r<holder><round>    running
--   w\0<rank>               waiting behind its group      x<sequence>         dead
--   d<time><rank>           delayed                       k<time><rank>       done, with a kept result
--
-- A rank is the inverted priority and then a sequence number, in fixed-width hexadecimal.
-- A finished job with a filing, <inverted time>\0<label>\0..., also has the entries h<label>\0<inverted time><id>.

-- keys.lua fills the second.
local Jobs, Keys = {}, {}

local WAITING, DELAYED, RUNNING, DEAD, KEPT = 'w', 'd', 'r', 'x', 'k'
local LABELS = 'h'
local RANK_WIDTH, TIME_WIDTH, STAMP_WIDTH = 13, 14, 24
local ORDER_WIDTHS = {
  [DELAYED] = TIME_WIDTH + RANK_WIDTH,
  [KEPT] = TIME_WIDTH + RANK_WIDTH,
  [RUNNING] = STAMP_WIDTH,
  [DEAD] = RANK_WIDTH,
}
local NOTES = { 'error:', 'progress:', 'result:' }

-- Most jobs need only the first part of a record. They stay small tables, and read the rest from the defaults.
-- `group` and `dedup` start with '=', so that '' can mean none. `before` and `after` are neighbours in the group.
-- The name of a shared body, if any, follows the full layout. In a record of kind 2, a key and a filing come first.
local PLACE_LAYOUT = '>BHc0'
local PLAIN_LAYOUT = PLACE_LAYOUT .. 'ssI4'
local FULL_LAYOUT = PLAIN_LAYOUT .. 'I4I4dBBHc0Hc0Hc0Hc0'
local EXTRAS_LAYOUT = '>Hc0Hc0'
local DEFAULTS = {
  __index = {
    attempts = 0, interruptions = 0, runAt = 0, hasNotes = false, isInLine = false,
    group = '', dedup = '', before = '', after = '', body = '', key = '', filing = '',
  },
}

local pack, unpackRecord, byte, setmetatable = struct.pack, struct.unpack, string.byte, setmetatable
local touchedJobs, movedJobs, changedEntries = {}, {}, nil

local function hexTime(milliseconds)
  return format('%014x', milliseconds)
end

local function statusOf(job)
  return sub(job.place, 1, 1)
end

local function plainJob(id, field, place, rank, functionId, size)
  return setmetatable({
    id = id, field = field, place = place, indexedPlace = place, rank = rank, functionId = functionId, size = size,
  }, DEFAULTS)
end

local function isPlain(job)
  return job.group == '' and job.dedup == '' and job.body == '' and job.key == '' and not job.hasNotes
    and job.attempts + job.interruptions + job.runAt == 0
end

local function plainRecord(place, rank, functionId, size)
  return pack(PLAIN_LAYOUT, 0, #place, place, rank, functionId, size)
end

local function isPlainRecord(record)
  return byte(record) == 0
end

local function decodeJob(id, field, record)
  if isPlainRecord(record) then
    local _, place, rank, functionId, size = unpackRecord(PLAIN_LAYOUT, record)
    return plainJob(id, field, place, rank, functionId, size)
  end
  local kind, place, rank, functionId, size, attempts, interruptions, runAt, hasNotes, isInLine,
    group, dedup, before, after, bodyAt = unpackRecord(FULL_LAYOUT, record)
  local key, filing = '', ''
  if kind == 2 then key, filing, bodyAt = unpackRecord(EXTRAS_LAYOUT, record, bodyAt) end
  local job = {
    id = id, field = field, place = place, indexedPlace = place, rank = rank, functionId = functionId, size = size,
    attempts = attempts, interruptions = interruptions, runAt = runAt, hasNotes = hasNotes == 1,
    isInLine = isInLine == 1, group = group, dedup = dedup, before = before, after = after, body = sub(record, bodyAt),
    key = key, filing = filing,
  }
  if key ~= '' then job.share = Keys.shareOf(job) end
  return job
end

local function encodeJob(job)
  local place = job.place
  if isPlain(job) then return plainRecord(place, job.rank, job.functionId, job.size) end
  local group, dedup, before, after = job.group, job.dedup, job.before, job.after
  local key, filing = job.key, job.filing
  local extras = #key + #filing > 0 and pack(EXTRAS_LAYOUT, #key, key, #filing, filing)
  return pack(
    FULL_LAYOUT, extras and 2 or 1, #place, place, job.rank, job.functionId, job.size,
    job.attempts, job.interruptions, job.runAt, job.hasNotes and 1 or 0, job.isInLine and 1 or 0,
    #group, group, #dedup, dedup, #before, before, #after, after
  ) .. (extras or '') .. job.body
end

function Jobs.remember(inbox, ids, fields, records)
  local jobs = inbox.jobs
  for i = 1, #ids do jobs[ids[i]] = records[i] and decodeJob(ids[i], fields[i], records[i]) end
end

-- Fills `inbox.jobs[id]`, with false where there is no such job.
function Jobs.load(inbox, ids)
  local jobs, prefix, missing, fields, count = inbox.jobs, inbox.prefix, {}, {}, 0
  for i = 1, #ids do
    local id = ids[i]
    if jobs[id] == nil then
      count = count + 1
      missing[count], fields[count] = id, prefix .. id
    end
  end
  Jobs.remember(inbox, missing, fields, readFields(RECORDS, fields))
end

function Jobs.get(inbox, id)
  if inbox.jobs[id] == nil then Jobs.load(inbox, { id }) end
  return inbox.jobs[id]
end

-- Those of `ids` that exist, in that order.
function Jobs.getAll(inbox, ids)
  Jobs.load(inbox, ids)
  local found = {}
  for i = 1, #ids do found[#found + 1] = inbox.jobs[ids[i]] or nil end
  return found
end

function Jobs.touch(inbox, job)
  touchedJobs[job] = inbox
end

function Jobs.move(inbox, job, place)
  job.place, touchedJobs[job] = place, inbox
  movedJobs[#movedJobs + 1] = job
  if job.key ~= '' or job.share then Keys.recount(inbox, job) end
end

-- Adds or removes an index entry that is no job's place.
function Jobs.putEntry(entry, isPresent)
  changedEntries = changedEntries or {}
  changedEntries[entry] = isPresent
end

-- Replaces a job's filing. '' is none.
function Jobs.file(inbox, job, filing)
  for pass, each in ipairs({ job.filing, filing }) do
    for label in string.gmatch(sub(each, TIME_WIDTH + 2), '[^%z]*%z') do
      Jobs.putEntry(inbox.prefix .. LABELS .. label .. sub(each, 1, TIME_WIDTH) .. job.id, pass == 2)
    end
  end
  job.filing, touchedJobs[job] = filing, inbox
end

function Jobs.putNote(inbox, job, note, value)
  job.hasNotes, touchedJobs[job], changedTexts[note .. job.field] = true, inbox, value
end

function Jobs.dropNotes(job)
  if not job.hasNotes then return end
  for _, note in ipairs(NOTES) do changedTexts[note .. job.field] = false end
  job.hasNotes = false
end

function Jobs.erase(inbox, job)
  Jobs.dropNotes(job)
  if job.filing ~= '' then Jobs.file(inbox, job, '') end
  if job.body ~= '' then Bodies.release(job.body) end
  Jobs.move(inbox, job, false)
  inbox.jobs[job.id], changedRecords[job.field], changedTexts[job.field] = false, false, false
end

local function saveEntries()
  local removed, added = {}, {}
  for entry, isPresent in pairs(changedEntries) do
    if isPresent then added[#added + 1], added[#added + 2] = '0', entry else removed[#removed + 1] = entry end
  end
  callInChunks('ZREM', INDEX, removed)
  callInChunks('ZADD', INDEX, added)
  changedEntries = nil
end

function Jobs.saveIndex()
  if changedEntries then saveEntries() end
  if #movedJobs == 0 then return end
  local removed, removedCount, added, addedCount = {}, 0, {}, 0
  for i = 1, #movedJobs do
    local job = movedJobs[i]
    local place, indexedPlace, prefix = job.place, job.indexedPlace, touchedJobs[job].prefix
    if place ~= indexedPlace then
      if indexedPlace then
        removedCount = removedCount + 1
        removed[removedCount] = prefix .. indexedPlace .. job.id
      end
      if place then
        added[addedCount + 1], added[addedCount + 2] = '0', prefix .. place .. job.id
        addedCount = addedCount + 2
      end
      job.indexedPlace = place
    end
  end
  callInChunks('ZREM', INDEX, removed)
  callInChunks('ZADD', INDEX, added)
  movedJobs = {}
end

function Jobs.save()
  Jobs.saveIndex()
  for job in pairs(touchedJobs) do
    if job.place then changedRecords[job.field] = encodeJob(job) end
  end
  writeFields(RECORDS, changedRecords)
  writeFields(TEXTS, changedTexts)
  touchedJobs, changedRecords, changedTexts = {}, {}, {}
end

function Jobs.readTexts(fields)
  local texts = readFields(TEXTS, fields)
  for i = 1, #fields do
    local changed = changedTexts[fields[i]]
    if changed ~= nil then texts[i] = changed end
  end
  return texts
end
