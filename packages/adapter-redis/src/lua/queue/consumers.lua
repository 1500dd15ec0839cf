-- Who consumes an inbox. A consumer holds all its jobs for as long as it keeps making exchanges.
--
-- `stored.consumers[holder]` is { seenAt, leaseMs, round, isHungry, condemnedAt, hasLeft }.
-- A holder's name starts with its engine's.

local Consumers = {}

local ENGINE_WIDTH = 8

local function engineOf(holder)
  return sub(holder, 1, ENGINE_WIDTH)
end

-- Two heartbeats missed.
local function overdueAt(consumer)
  return consumer.seenAt + math.floor(consumer.leaseMs * 2 / 3)
end

function Consumers.isLive(consumer)
  return not consumer.hasLeft and serverNow < consumer.seenAt + consumer.leaseMs
end

function Consumers.runningJobs(inbox, holder)
  return Index.jobs(inbox, RUNNING .. holder, RUNNING .. holder, -1)
end

local function dismiss(inbox, holder, leftAt, isInterrupted)
  for _, job in ipairs(Consumers.runningJobs(inbox, holder)) do Moves.release(inbox, job, isInterrupted) end
  inbox.stored.consumers[holder] = nil
  inbox.stored.idleSince = math.max(inbox.stored.idleSince or 0, leftAt)
end

-- Silence alone proves nothing, since Redis may have been away. So an overdue consumer is first suspected, and
-- loses its jobs only if it stays silent while another is being heard. One that was away itself allows a whole lease.
-- Gives the time to look again, if any.
local function watch(inbox, holder, consumer, wasAway)
  -- A clock that was set back must not prolong a lease.
  if consumer.seenAt > serverNow then consumer.seenAt, consumer.condemnedAt = serverNow, nil end
  if serverNow < overdueAt(consumer) then return overdueAt(consumer) end
  if wasAway or not consumer.condemnedAt or serverNow > consumer.condemnedAt + consumer.leaseMs then
    consumer.condemnedAt = serverNow + math.ceil(wasAway and consumer.leaseMs or consumer.leaseMs / 3)
  end
  if serverNow < consumer.condemnedAt then return consumer.condemnedAt end
  dismiss(inbox, holder, consumer.seenAt, true)
end

-- Renews one consumer and takes back the jobs of vanished ones. Gives it, and when another may next vanish.
function Consumers.checkIn(inbox, holder, round)
  local consumers, lookAgainAt = inbox.stored.consumers, math.huge
  local own = consumers[holder] or { round = round, seenAt = serverNow, leaseMs = request.leaseMs }
  local wasAway = serverNow >= overdueAt(own)
  consumers[holder], own.seenAt, own.condemnedAt = own, serverNow, nil
  for other, consumer in pairs(consumers) do
    if other ~= holder then lookAgainAt = math.min(lookAgainAt, watch(inbox, other, consumer, wasAway) or math.huge) end
  end
  return own, lookAgainAt
end

local function hint(engine, kind, inbox)
  redis.pcall('PUBLISH', request.channel .. engine, kind .. inbox.key)
end

-- Tells a holder's engine that it has lost a job.
function Consumers.revoke(inbox, holder)
  hint(engineOf(holder), '-', inbox)
end

-- Wakes the engines whose consumers have room and have not seen what this script made ready.
function Consumers.sendHints()
  for _, inbox in pairs(loadedInboxes) do
    if inbox and inbox.newsAtStep then
      local engines = {}
      for holder, consumer in pairs(inbox.stored.consumers) do
        local hasMissedNews = (inbox.servedAtStep[holder] or 0) < inbox.newsAtStep
        if consumer.isHungry and hasMissedNews then engines[engineOf(holder)] = true end
      end
      for engine in pairs(engines) do hint(engine, '+', inbox) end
    end
  end
end

-- Takes: { inbox, holder, serial }.
function once.attach(arguments)
  local inbox = Inboxes.findOrCreate(arguments.inbox)
  Inboxes.setCollecting(inbox, true)
  inbox.stored.serial = arguments.serial
  Consumers.checkIn(inbox, arguments.holder, 0)
end

-- Takes: { inbox, holder }. Stands in for an exchange that is held up.
function repeatable.keepAlive(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  local consumer = inbox and inbox.stored.consumers[arguments.holder]
  if consumer then consumer.seenAt, consumer.condemnedAt = serverNow, nil end
end

-- Forgets a consumer that has left, once all its jobs are taken up.
function Consumers.forgetIfEmpty(inbox, holder)
  local consumer = inbox.stored.consumers[holder]
  local first = inbox.prefix .. RUNNING .. holder
  if consumer and consumer.hasLeft and Index.count(first, first) == 0 then dismiss(inbox, holder, consumer.seenAt) end
end

-- Takes: { inbox, holder, leavesJobs }. Any job that it still has is one whose claim never reached it, unless it
-- leaves jobs to be taken up. Then it keeps them for one more lease, like a consumer whose engine has just died.
function once.detach(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  local consumer = inbox and inbox.stored.consumers[arguments.holder]
  if consumer and arguments.leavesJobs then
    consumer.hasLeft, consumer.isHungry, consumer.seenAt, inbox.stored.idleSince = true, false, serverNow, serverNow
    Consumers.forgetIfEmpty(inbox, arguments.holder)
  elseif inbox then
    dismiss(inbox, arguments.holder, serverNow, false)
  end
end

-- Takes: { inbox, engine }. In doubt it keeps collecting, which loses nothing.
function once.unsubscribe(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  if not inbox then return end
  for holder, consumer in pairs(inbox.stored.consumers) do
    if engineOf(holder) ~= arguments.engine and (request.isAfterOutage or Consumers.isLive(consumer)) then return end
  end
  Inboxes.setCollecting(inbox, false)
end
