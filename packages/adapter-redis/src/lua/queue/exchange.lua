-- One consumer's turn: settles, renews, takes up, then claims.
-- Takes: `ExchangeArguments` in queue/claimer.ts. A lease is <holder><round><job id>.
-- Returns: { lost leases, milliseconds until time next matters or false, claimed jobs as in `describeAll`,
--          the size of the job that did not fit or false, what `takeUp` gives },
--          or false if the consumer has to say which leases it holds before it may claim.

-- A delivery that counts against the rate limit has the index entry <prefix>l<time><holder><round><number>.
local DELIVERIES = 'l'

-- The common outcome: done, with nothing to keep.
local DONE = 0

local HOLDER_WIDTH = 16

-- Each lease's job id, and the place of that job while the lease is held.
local function parseLeases(leases)
  local ids, places, lastStamp, place = {}, {}, nil, nil
  for i = 1, #leases do
    local stamp = sub(leases[i], 1, STAMP_WIDTH)
    if stamp ~= lastStamp then lastStamp, place = stamp, RUNNING .. stamp end
    ids[i], places[i] = sub(leases[i], STAMP_WIDTH + 1), place
  end
  return ids, places
end

-- The jobs of those leases that are still held, by the lease's position.
local function heldJobs(inbox, ids, places)
  local held = {}
  Jobs.load(inbox, ids)
  for i = 1, #ids do
    local job = inbox.jobs[ids[i]]
    held[i] = job and job.place == places[i] and job
  end
  return held
end

local function applyOutcome(inbox, job, outcome)
  if outcome.headers then replaceHeaders(job, text(outcome.headers)) end
  if outcome.filing then Jobs.file(inbox, job, outcome.filing) end
  if outcome.error then
    job.attempts = job.attempts + 1
    Jobs.putNote(inbox, job, 'error:', text(outcome.error))
  end
  if outcome.type == 'release' then
    Moves.release(inbox, job, outcome.interrupted)
  elseif outcome.at then
    job.runAt = outcome.at
    Moves.toWaitingOrDelayed(inbox, job)
  elseif outcome.type == 'dead' then
    Moves.toDead(inbox, job, outcome.blockGroup)
  else
    Jobs.putNote(inbox, job, 'result:', text(outcome.result))
    Moves.toKept(inbox, job, outcome.keptUntil)
  end
end

local function areAllDone(outcomes)
  for i = 1, #outcomes do
    if outcomes[i] ~= DONE then return false end
  end
  return true
end

local function settle(inbox, leases, outcomes)
  local ids, places = parseLeases(leases)
  if areAllDone(outcomes) and Plain.erase(inbox, ids, places) then return end
  local held = heldJobs(inbox, ids, places)
  Moves.loadNeighbours(inbox, held)
  for i = 1, #leases do
    local job = held[i]
    -- A lease may be listed twice.
    if job and job.place and statusOf(job) == RUNNING then
      if outcomes[i] == DONE then Moves.delete(inbox, job) else applyOutcome(inbox, job, outcomes[i]) end
    end
  end
end

-- Puts back, at no cost to them, the jobs that are in the consumer's name without its knowledge: those of a claim
-- whose reply was lost, and those whose settlement a failover undid.
local function reconcile(inbox, consumer, arguments)
  local isKnown = {}
  for _, job in ipairs(heldJobs(inbox, parseLeases(arguments.held))) do isKnown[job] = true end
  for _, job in ipairs(Consumers.runningJobs(inbox, arguments.holder)) do
    if not isKnown[job] then Moves.release(inbox, job, false) end
  end
  if consumer.round > arguments.lastRound and consumer.deliveries then
    Index.drop(consumer.deliveries, consumer.deliveries)
  end
end

-- The run still has its lease, or the job was interrupted in that very run and has not started again.
local function isSameRun(job, run, place)
  if job.place == place then return true end
  if statusOf(job) ~= WAITING or job.before ~= '' or job.attempts ~= run.attempts then return false end
  if job.interruptions ~= run.interruptions + 1 then return false end
  return tonumber(string.match(Jobs.readTexts({ job.field })[1] or '', '^%[([^,]+)') or '') == run.enqueuedAt
end

-- Does what `Exchange.takeUp` describes. Gives { the positions that succeeded, their jobs as in `describeAll` }.
local function takeUp(inbox, runs, stamp)
  local leases, positions, jobs, earlierHolders = {}, {}, {}, {}
  for i, run in ipairs(runs) do leases[i] = run.lease end
  local ids, places = parseLeases(leases)
  Jobs.load(inbox, ids)
  for i, run in ipairs(runs) do
    local job = inbox.jobs[ids[i]]
    if job and job.id == run.id and isSameRun(job, run, places[i]) then
      if job.place ~= places[i] then job.interruptions = run.interruptions end
      Jobs.move(inbox, job, RUNNING .. stamp)
      positions[#positions + 1], jobs[#jobs + 1], earlierHolders[sub(run.lease, 1, HOLDER_WIDTH)] = i, job, true
    end
  end
  for holder in pairs(earlierHolders) do Consumers.forgetIfEmpty(inbox, holder) end
  return { positions, describeAll(jobs) }
end

-- A delivery that a clock set back has left in the future counts from now.
local function redateFutureDeliveries(first)
  local future, entries = first .. hexTime(serverNow + 1), {}
  for i, entry in ipairs(Index.range(future, first, -1)) do
    entries[2 * i - 1], entries[2 * i] = '0', first .. hexTime(serverNow) .. sub(entry, #future + 1)
  end
  if #entries == 0 then return end
  callInChunks('ZADD', INDEX, entries)
  Index.drop(future, first)
end

-- How many deliveries the limit allows now, and the time at which it next allows more.
local function rateRoom(inbox, limit)
  local first = inbox.prefix .. DELIVERIES
  redateFutureDeliveries(first)
  Index.drop(first, first .. hexTime(math.max(serverNow - limit.perMs - 1, 0)))
  local oldest = Index.range(first, first, 1)[1]
  local oldestAt = oldest and tonumber(sub(oldest, #first + 1, #first + TIME_WIDTH), 16) or serverNow
  return limit.max - Index.count(first, first), oldestAt + limit.perMs + 1
end

local function countDeliveries(inbox, consumer, stamp, count)
  local entries = {}
  consumer.deliveries = inbox.prefix .. DELIVERIES .. hexTime(serverNow) .. stamp
  for i = 1, count do entries[2 * i - 1], entries[2 * i] = '0', consumer.deliveries .. i end
  callInChunks('ZADD', INDEX, entries)
end

-- `functions` holds names between NULs. The cost follows the shorter list: those names, or the tracks with jobs.
local function wantedTracks(inbox, functions, functionCount)
  local first = inbox.prefix .. 'w='
  local tracks, wanted = Index.tracks(inbox, 'w=', functions and functionCount or math.huge), {}
  if not functions then return tracks end
  if tracks then
    for _, track in ipairs(tracks) do
      if string.find(functions, '\0' .. sub(track, #first + 1), 1, true) then wanted[#wanted + 1] = track end
    end
  else
    for name in string.gmatch(sub(functions, 2), '[^%z]*%z') do wanted[#wanted + 1] = first .. name end
  end
  return wanted
end

-- Cuts the list at the first job that would pass `maxBytes`, and gives that job's size.
local function cutAt(jobs, maxBytes)
  local bytes = 0
  for i, job in ipairs(jobs) do
    bytes = bytes + job.size
    if bytes > maxBytes then
      for extra = #jobs, i, -1 do jobs[extra] = nil end
      return job.size
    end
  end
end

-- Adds the jobs whose keys' turns it is. Those that were stored under other settings go first, so that no backlog hides them.
local function withKeyed(inbox, arguments, ids, room)
  local functions = arguments.functions and text(arguments.functions)
  local function isWanted(name) return not functions or string.find(functions, '\0' .. name .. '\0', 1, true) end
  local first, second = Keys.next(inbox, isWanted, room), ids
  if arguments.perKey then first, second = second, first end
  for i = 1, math.min(#second, room - #first) do first[#first + 1] = second[i] end
  return first
end

-- Gives the jobs as `describeAll` does, and the size of the one that did not fit.
local function claim(inbox, arguments, room)
  if room <= 0 or arguments.bytes <= 0 or inbox.stored.paused then return describeAll({}) end
  local tracks = wantedTracks(inbox, arguments.functions and text(arguments.functions), arguments.functionCount)
  local ids, entries = Index.idsByRank(inbox, tracks, '', room)
  local place, maxBytes = RUNNING .. arguments.stamp, arguments.maxBytes or math.huge
  if inbox.stored.keys then
    ids = withKeyed(inbox, arguments, ids, room)
  else
    local plainJobs = Plain.start(inbox, entries, ids, place, arguments.bytes, maxBytes)
    if plainJobs then return plainJobs end
  end
  local jobs = withinBytes(Jobs.getAll(inbox, ids), arguments.bytes)
  local nextBytes = cutAt(jobs, maxBytes)
  for i = 1, #jobs do
    Jobs.move(inbox, jobs[i], place)
    if jobs[i].key ~= '' then Keys.started(inbox, jobs[i]) end
  end
  Keys.save()
  return describeAll(jobs), nextBytes
end

function repeatable.exchange(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  if not inbox then return { arguments.renew, false, describeAll({}) } end
  local consumer, lookAgainAt = Consumers.checkIn(inbox, arguments.holder, arguments.lastRound)
  settle(inbox, arguments.settle, arguments.outcomes)
  if arguments.held then
    reconcile(inbox, consumer, arguments)
  elseif consumer.round ~= arguments.lastRound then
    return false
  end
  local lost = {}
  for i, job in ipairs(heldJobs(inbox, parseLeases(arguments.renew))) do
    if not job then lost[#lost + 1] = arguments.renew[i] end
  end
  local takenUp = arguments.takeUp and takeUp(inbox, arguments.takeUp, arguments.stamp)
  Moves.advance(inbox)
  -- A consumer that is closing may have been opened under earlier limits.
  Keys.advance(inbox, arguments.jobs > 0 and (arguments.perKey or {}))

  local allowed, allowsMoreAt = math.huge, nil
  if arguments.rateLimit then allowed, allowsMoreAt = rateRoom(inbox, arguments.rateLimit) end
  local claimed, nextBytes = claim(inbox, arguments, math.min(arguments.jobs, allowed))
  local count = #claimed[1]
  consumer.round, consumer.isHungry, consumer.deliveries = arguments.round, count < arguments.jobs, nil
  inbox.servedAtStep[arguments.holder] = step
  if arguments.rateLimit and count > 0 then countDeliveries(inbox, consumer, arguments.stamp, count) end
  if count >= allowed then lookAgainAt = math.min(lookAgainAt, allowsMoreAt) end

  lookAgainAt = math.min(lookAgainAt, Keys.wakesAt(inbox))
  local dueInMs = math.min(lookAgainAt - serverNow, (inbox.stored.dueAt or math.huge) - engineNow)
  return { lost, dueInMs < math.huge and math.max(dueInMs, 0), claimed, nextBytes or false, takenUp }
end
