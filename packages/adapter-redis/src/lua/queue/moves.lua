-- The moves of a job between statuses, and what they mean for its group and its dedup key.
-- A group is a doubly linked list, so joining and leaving cost the same however long it is.

local Moves = {}

local function groupField(inbox, group)
  return 'group:' .. inbox.prefix .. group
end

local function dedupField(inbox, dedup)
  return 'dedup:' .. inbox.prefix .. dedup
end

local function newRank(inbox, priority)
  return format('%02x%011x', 255 - priority, Inboxes.nextSequence(inbox))
end

-- Tells whether this is now the inbox's next due time.
local function noteDueTime(inbox, dueAt)
  if dueAt >= (inbox.stored.dueAt or math.huge) then return false end
  inbox.stored.dueAt = dueAt
  return true
end

local function readyPlace(functionId, rank)
  return 'w=' .. functionId .. '\0' .. rank
end

function Moves.toWaiting(inbox, job)
  if job.before ~= '' or job.key ~= '' then return Jobs.move(inbox, job, 'w\0' .. job.rank) end
  Jobs.move(inbox, job, readyPlace(job.functionId, job.rank))
  inbox.newsAtStep = step
end

function Moves.toWaitingOrDelayed(inbox, job)
  if job.runAt <= engineNow then return Moves.toWaiting(inbox, job) end
  Jobs.move(inbox, job, DELAYED .. hexTime(job.runAt) .. job.rank)
  if noteDueTime(inbox, job.runAt) then inbox.newsAtStep = step end
end

function Moves.joinGroup(inbox, job)
  if job.group == '' then return end
  local field = groupField(inbox, job.group)
  local lastId = Records.get(field)
  if lastId then
    local last = Jobs.get(inbox, lastId)
    last.after, job.before = job.id, lastId
    Jobs.touch(inbox, last)
  end
  job.isInLine = true
  Records.put(field, job.id)
end

local function leaveGroup(inbox, job)
  local before = job.before ~= '' and Jobs.get(inbox, job.before)
  if before then
    before.after = job.after
    Jobs.touch(inbox, before)
  end
  if job.after == '' then
    Records.put(groupField(inbox, job.group), before and before.id)
  else
    local after = Jobs.get(inbox, job.after)
    after.before = job.before
    if statusOf(after) == WAITING then Moves.toWaiting(inbox, after) else Jobs.touch(inbox, after) end
  end
  job.isInLine, job.before, job.after = false, '', ''
end

-- Loads in one command the jobs that removing these will change. The list may hold false.
function Moves.loadNeighbours(inbox, jobs)
  local ids = {}
  for i = 1, #jobs do
    local job = jobs[i]
    if job and job.isInLine then
      if job.before ~= '' then ids[#ids + 1] = job.before end
      if job.after ~= '' then ids[#ids + 1] = job.after end
    end
  end
  Jobs.load(inbox, ids)
end

local function letGo(inbox, job, keepsPlaceInGroup)
  if job.dedup ~= '' then
    Records.put(dedupField(inbox, job.dedup), false)
    job.dedup = ''
  end
  if job.isInLine and not keepsPlaceInGroup then leaveGroup(inbox, job) end
end

function Moves.delete(inbox, job)
  letGo(inbox, job)
  Jobs.erase(inbox, job)
end

-- For a job whose key a debounced one takes. Its run goes on, if it has one.
function Moves.giveWay(inbox, job)
  if statusOf(job) ~= RUNNING then return Moves.delete(inbox, job) end
  letGo(inbox, job, true)
  Jobs.touch(inbox, job)
end

function Moves.deleteAll(inbox, jobs)
  Moves.loadNeighbours(inbox, jobs)
  for _, job in ipairs(jobs) do Moves.delete(inbox, job) end
end

function Moves.toDead(inbox, job, blocksGroup)
  letGo(inbox, job, blocksGroup)
  Jobs.move(inbox, job, DEAD .. format('%013x', Inboxes.nextSequence(inbox)))
end

function Moves.toKept(inbox, job, keptUntil)
  letGo(inbox, job)
  Jobs.move(inbox, job, KEPT .. hexTime(keptUntil) .. job.rank)
  noteDueTime(inbox, keptUntil)
end

function Moves.release(inbox, job, isInterrupted)
  if isInterrupted then job.interruptions = job.interruptions + 1 end
  Moves.toWaiting(inbox, job)
end

-- A dead job that blocks its group keeps its place. Any other goes to the back.
function Moves.redrive(inbox, job)
  job.attempts, job.interruptions, job.runAt = 0, 0, 0
  Jobs.dropNotes(job)
  Jobs.file(inbox, job, '')
  if not job.isInLine then
    job.rank = newRank(inbox, 255 - tonumber(sub(job.rank, 1, 2), 16))
    Moves.joinGroup(inbox, job)
  end
  Moves.toWaiting(inbox, job)
end

local function isDue(job)
  return tonumber(sub(job.place, 2, TIME_WIDTH + 1), 16) <= engineNow
end

-- The job, unless it is a kept result that has expired.
function Moves.findLive(inbox, id)
  local job = Jobs.get(inbox, id)
  if job and statusOf(job) == KEPT and isDue(job) then return Moves.delete(inbox, job) end
  return job
end

-- Readies the delayed jobs that are due and drops expired results, a chunk at a time.
function Moves.advance(inbox)
  if engineNow < (inbox.stored.dueAt or math.huge) then return end
  inbox.stored.dueAt = nil
  for status, move in pairs({ [DELAYED] = Moves.toWaiting, [KEPT] = Moves.delete }) do
    for _, job in ipairs(Index.jobs(inbox, status, status .. hexTime(engineNow), CHUNK)) do move(inbox, job) end
    local first = inbox.prefix .. status
    local entry = Index.range(first, first, 1)[1]
    if entry then noteDueTime(inbox, tonumber(sub(entry, #first + 1, #first + TIME_WIDTH), 16)) end
  end
end
