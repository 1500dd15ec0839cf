-- What an operator does to jobs and inboxes. Work without a bound goes a chunk at a time: such an operation takes
-- `resume`, and returns { how many jobs it changed, the `resume` for the next call or false at the end }.

local function sequenceOf(job)
  return tonumber(sub(job.rank, 3), 16)
end

local function deathOrderOf(job)
  return tonumber(sub(job.place, 2), 16)
end

local function deadJobsAmong(inbox, ids)
  local dead = {}
  for _, job in ipairs(Jobs.getAll(inbox, ids)) do
    if statusOf(job) == DEAD then dead[#dead + 1] = job end
  end
  table.sort(dead, function(left, right) return deathOrderOf(left) < deathOrderOf(right) end)
  return dead
end

-- Takes: { inbox, ids (distinct; absent for all), resume }. Jobs that die meanwhile are left alone.
local function moveDead(arguments, move)
  local inbox = Inboxes.find(arguments.inbox)
  if not inbox then return { 0, false } end
  local lastDeath = arguments.resume or format('%013x', inbox.stored.sequence)
  local jobs = arguments.ids and deadJobsAmong(inbox, arguments.ids)
    or Index.jobs(inbox, DEAD, DEAD .. lastDeath, CHUNK)
  for _, job in ipairs(jobs) do move(inbox, job) end
  return { #jobs, not arguments.ids and #jobs == CHUNK and lastDeath }
end

function once.redrive(arguments)
  return moveDead(arguments, Moves.redrive)
end

function once.discard(arguments)
  return moveDead(arguments, Moves.delete)
end

-- Takes: { inbox, upTo, resume }. Jobs enqueued meanwhile, or after the mark `upTo`, are left alone. It goes in the order
-- in which jobs move (delayed, held back, free to run), so none slips past it and none is freed to run by it.
function once.purge(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  if not inbox then return { 0, false } end
  local lastSequence, from = unpack(arguments.resume or { arguments.upTo or inbox.stored.sequence, DELAYED })
  local status, doomed = sub(from, 1, 1), {}
  local jobs = Index.jobs(inbox, from, status, CHUNK)
  local nextFrom = #jobs == CHUNK and jobs[CHUNK].place .. jobs[CHUNK].id .. '\0' or status == DELAYED and WAITING
  for _, job in ipairs(jobs) do
    if sequenceOf(job) <= lastSequence then doomed[#doomed + 1] = job end
  end
  Moves.deleteAll(inbox, doomed)
  if nextFrom ~= WAITING then return { #doomed, nextFrom and { lastSequence, nextFrom } } end
  local rest = once.purge({ inbox = arguments.inbox, resume = { lastSequence, WAITING } })
  return { #doomed + rest[1], rest[2] }
end

-- Takes: { inbox, id }. Returns: 1 if there was such a job.
function once.cancel(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  local job = inbox and Jobs.get(inbox, arguments.id)
  if not job or statusOf(job) == DEAD or statusOf(job) == KEPT then return 0 end
  if statusOf(job) == RUNNING then Consumers.revoke(inbox, sub(job.place, 2)) end
  Moves.delete(inbox, job)
  return 1
end

-- Takes: { inbox, id }, and the progress as a text. Returns: 1 if the job is running.
function once.setProgress(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  local job = inbox and Jobs.get(inbox, arguments.id)
  if not job or statusOf(job) ~= RUNNING then return 0 end
  Jobs.putNote(inbox, job, 'progress:', text(1))
  return 1
end

-- Takes: { inbox, paused }.
function once.setPaused(arguments)
  local inbox = (arguments.paused and Inboxes.findOrCreate or Inboxes.find)(arguments.inbox)
  if inbox then inbox.stored.paused, inbox.newsAtStep = arguments.paused, step end
end

-- Takes: { inbox }. Its jobs vanish at once, and wait under 'trash:<number>' in the index for `sweep`.
-- An open consumer keeps the inbox in being, empty.
function once.remove(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  if not inbox then return end
  local old, isConsumed = inbox.stored, false
  for holder, consumer in pairs(old.consumers) do
    isConsumed = isConsumed or Consumers.isLive(consumer)
    Consumers.revoke(inbox, holder)
  end
  call('ZADD', INDEX, 0, 'trash:' .. old.number)
  Inboxes.delete(inbox)
  if not isConsumed then return end
  local emptied = Inboxes.create(inbox.key)
  emptied.stored.consumers, emptied.stored.serial = old.consumers, old.serial
  Inboxes.setCollecting(emptied, old.collecting)
end

-- Takes: { inbox }. With no jobs, only the entries of rate limits can be left in its part of the index.
-- Returns: 1 if those of keys wait for `sweep`.
function once.removeIfUnused(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  if not inbox or inbox.stored.paused then return end
  for _, consumer in pairs(inbox.stored.consumers) do
    if Consumers.isLive(consumer) then return end
  end
  Moves.advance(inbox)
  for _, status in ipairs({ WAITING, DELAYED, RUNNING, DEAD, KEPT }) do
    if Index.count(inbox.prefix .. status, inbox.prefix .. status) > 0 then return end
  end
  Inboxes.delete(inbox)
  if inbox.stored.keys then return call('ZADD', INDEX, 0, 'trash:' .. inbox.stored.number) end
  Index.drop(inbox.prefix, inbox.prefix)
end

-- Frees what removed inboxes held, whichever engine removed them.
function once.sweep()
  local entry = Index.range('trash:', 'trash:', 1)[1]
  if not entry then return { 0, false } end
  Keys.save()
  Jobs.save()
  local inbox = inboxOf('', { number = tonumber(sub(entry, #'trash:' + 1)) })
  Index.drop(inbox.prefix .. DELIVERIES, inbox.prefix .. DELIVERIES)
  if Keys.dropEntries(inbox) > 0 then return { 0, 1 } end
  local jobs = Index.jobs(inbox, '', '', CHUNK)
  for _, job in ipairs(jobs) do
    Keys.forget(inbox, job)
    if job.isInLine then Records.put(groupField(inbox, job.group), false) end
    letGo(inbox, job, true)
    Jobs.erase(inbox, job)
  end
  if #jobs < CHUNK then call('ZREM', INDEX, entry) end
  return { #jobs, 1 }
end
