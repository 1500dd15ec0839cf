-- Looks at inboxes and jobs.

-- The leading jobs, up to the one whose body reaches `maxBytes`.
local function withinBytes(jobs, maxBytes)
  local bytes = 0
  for i = 1, #jobs do
    bytes = bytes + jobs[i].size
    if bytes >= maxBytes then
      for extra = #jobs, i + 1, -1 do jobs[extra] = nil end
      break
    end
  end
  return jobs
end

-- { ids, contents, { { position, group, attempts, interruptions, runAt, key }, ... } for the jobs that are not plain }.
local function describeAll(jobs)
  local ids, fields, details = {}, {}, {}
  for i = 1, #jobs do
    local job = jobs[i]
    ids[i], fields[i] = job.id, job.field
    if not isPlain(job) then
      details[#details + 1] = { i, job.group, job.attempts, job.interruptions, job.runAt, job.key }
    end
  end
  local contents = Jobs.readTexts(fields)
  for i = 1, #jobs do
    if jobs[i].body ~= '' and contents[i] then contents[i] = contents[i] .. Bodies.read(jobs[i].body) end
  end
  return { ids, contents, details }
end

-- { status, { error, progress, result }, the job as in `describeAll`, its filing }.
local function describeFully(job)
  local status, fields = statusOf(job), {}
  if job.hasNotes then
    for i, note in ipairs(NOTES) do fields[i] = note .. job.field end
  end
  if status == DELAYED and isDue(job) then status = WAITING end
  return { status, Jobs.readTexts(fields), describeAll({ job }), job.filing }
end

-- Counts the job's headers too, which hold its attempts on a queue with a history.
local function lengthOf(described)
  local bytes = #(described[3][2][1] or '')
  for _, note in ipairs(described[2]) do bytes = bytes + #(note or '') end
  return bytes
end

-- Takes: the key to go on after, or false. Returns: { the next keys, 1 if there may be more }.
function reads.inboxes(after)
  local keys = Index.range(after and 'inbox:' .. after .. '\0' or 'inbox:', 'inbox:', CHUNK)
  for i, entry in ipairs(keys) do keys[i] = sub(entry, #'inbox:' + 1) end
  return { keys, #keys == CHUNK and 1 or 0 }
end

-- When the waiting job with the lowest sequence was enqueued, or false. It jumps to the front of each priority
-- of each track, and reads the time from the start of that one job's content.
local function oldestEnqueueTime(inbox)
  local last, oldest, oldestSequence = inbox.prefix .. WAITING, nil, math.huge
  local entry = Index.range(last, last, 1)[1]
  while entry do
    local trackEnd = string.find(entry, '\0', 1, true)
    local sequence = tonumber(sub(entry, trackEnd + 3, trackEnd + RANK_WIDTH), 16)
    if sequence < oldestSequence then oldest, oldestSequence = sub(entry, trackEnd + RANK_WIDTH + 1), sequence end
    entry = Index.range(sub(entry, 1, trackEnd + 2) .. LAST, last, 1)[1]
  end
  return oldest and string.match(Jobs.readTexts({ inbox.prefix .. oldest })[1] or '', '^%[([%d.e+-]+),') or false
end

-- Takes: { inbox }.
-- Returns: { collecting, paused, consumers, idle ms or false, waiting, delayed, running, dead, oldest or false }.
function reads.stats(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  if not inbox then return end
  Moves.advance(inbox)
  local stored, live, idleSince = inbox.stored, 0, inbox.stored.idleSince
  for _, consumer in pairs(stored.consumers) do
    if Consumers.isLive(consumer) then live = live + 1 else idleSince = math.max(idleSince or 0, consumer.seenAt) end
  end
  local function count(status, upTo)
    return Index.count(inbox.prefix .. status, inbox.prefix .. status .. (upTo or ''))
  end
  local due = count(DELAYED, hexTime(engineNow))
  return {
    stored.collecting and 1 or 0, stored.paused and 1 or 0, live,
    live == 0 and idleSince and math.max(serverNow - idleSince, 0) or false,
    count(WAITING) + due, count(DELAYED) - due, count(RUNNING), count(DEAD), oldestEnqueueTime(inbox),
  }
end

-- Takes: { inbox }. Returns: a sequence that no job has passed yet.
function reads.mark(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  return inbox and inbox.stored.sequence or 0
end

-- Takes: { inbox, id }. Returns: the job as in `describeFully`, or false.
function reads.get(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  local job = inbox and Moves.findLive(inbox, arguments.id)
  return job and describeFully(job)
end

-- The tracks of all waiting jobs, or only of those that are free to run and are not for the functions in `except`.
local function waitingTracks(inbox, except)
  if not except then return Index.tracks(inbox, WAITING, math.huge) end
  local skipped, tracks = {}, {}
  for _, functionId in ipairs(except) do skipped[inbox.prefix .. 'w=' .. functionId .. '\0'] = true end
  for _, track in ipairs(Index.tracks(inbox, 'w=', math.huge)) do
    if not skipped[track] then tracks[#tracks + 1] = track end
  end
  return tracks
end

local function jobsAfter(inbox, status, cursor, limit, except)
  local first = inbox.prefix .. status
  if status == WAITING then
    local ids = Index.idsByRank(inbox, waitingTracks(inbox, except), cursor and cursor .. LAST or '', limit)
    if except and inbox.stored.keys then
      local isSkipped = {}
      for _, functionId in ipairs(except) do isSkipped[functionId] = true end
      Keys.save()
      for _, id in ipairs(Keys.next(inbox, function(name) return not isSkipped[name] end, limit - #ids)) do
        ids[#ids + 1] = id
      end
    end
    return Jobs.getAll(inbox, ids)
  elseif status == DEAD then
    Jobs.saveIndex()
    local last = '(' .. first .. (cursor or LAST)
    return Index.jobsOf(inbox, call('ZRANGE', INDEX, last, '[' .. first, 'BYLEX', 'REV', 'LIMIT', 0, limit))
  end
  local start = cursor and cursor .. '\0' or status == KEPT and hexTime(engineNow + 1) or ''
  return Index.jobs(inbox, status .. start, status, limit)
end

-- Takes: { inbox, status, cursor, limit, maxBytes, except }. Returns: { jobs as in `describeFully`, cursor or false }.
-- A waiting job's cursor is its rank, which stays the same when it reaches the head of its group.
function reads.list(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  if not inbox then return { {}, false } end
  Moves.advance(inbox)
  local jobs = jobsAfter(inbox, arguments.status, arguments.cursor, arguments.limit + 1, arguments.except)
  local page, bytes = {}, 0
  for i, job in ipairs(jobs) do
    page[i] = describeFully(job)
    bytes = bytes + lengthOf(page[i])
    if i < #jobs and (i >= arguments.limit or bytes >= arguments.maxBytes) then
      return { page, arguments.status == WAITING and job.rank or sub(job.place, 2) .. job.id }
    end
  end
  return { page, false }
end
