-- Limits by key, as keys.ts in queue-rules describes them. A waiting job with a key is always held back. Once it is the
-- head of its group, it has a second index entry, in its key's track:
--
--   j<key>\0<function>\0<rank><id>    a job that waits only for its key's turn
--   t<function>\0<turn><key>          a key with room, for each function that it has a track for
--   s<era><time><key>                 a key without room, or with nothing left but starts that still count
--
-- The record 'key:<prefix><key>' is { turn, running, tracks (jobs by function), starts (time, jobs, ...), listed }.
-- `inbox.stored.keys` is { count, functions (jobs by function), lastTurn, limits, era, wakesAt, sleptAt }.

do
  local TRACK, TURNS, SLEEPING = 'j', 't', 's'
  local NEVER, PARTS_OF_SPAN = 2 ^ 53 - 1, 64
  local states, changedStates = {}, {}

  local function summaryOf(inbox)
    inbox.stored.keys = inbox.stored.keys
      or { count = 0, functions = {}, lastTurn = 0, limits = {}, era = 0, wakesAt = NEVER, sleptAt = 0 }
    return inbox.stored.keys
  end

  local function nextTurn(summary)
    summary.lastTurn = summary.lastTurn + 1
    return summary.lastTurn
  end

  local function fieldOf(inbox, key)
    return 'key:' .. inbox.prefix .. key
  end

  -- Gives a key's state, without the starts that no longer count, and has `Keys.save` list it anew.
  local function open(inbox, key)
    local field, summary = fieldOf(inbox, key), summaryOf(inbox)
    local state = states[field]
    if not state then
      local record = Records.get(field)
      state = record and cmsgpack.unpack(record)
        or { turn = nextTurn(summary), running = 0, tracks = {}, starts = {}, listed = {} }
      if not record then summary.count = summary.count + 1 end
      local starts, perMs = {}, summary.limits.perMs
      for i = 1, #state.starts, 2 do
        if perMs and state.starts[i] + perMs >= serverNow then
          starts[#starts + 1] = math.min(state.starts[i], serverNow)
          starts[#starts + 1] = state.starts[i + 1]
        end
      end
      state.starts, states[field] = starts, state
      changedStates[#changedStates + 1] = { inbox, key, state }
    end
    return state
  end

  local function rateRoom(state, limits)
    local room = limits.max or math.huge
    for i = 2, #state.starts, 2 do room = room - state.starts[i] end
    return room
  end

  local function roomOf(state, limits)
    return math.min((limits.concurrency or math.huge) - state.running, rateRoom(state, limits))
  end

  local function add(counts, name, change)
    local count = (counts[name] or 0) + change
    counts[name] = count > 0 and count or nil
  end

  -- What a job adds to its key: a run, or a place in a track.
  function Keys.shareOf(job)
    if job.key == '' or not job.place then return nil end
    if statusOf(job) == RUNNING then return { key = job.key } end
    if statusOf(job) ~= WAITING or job.before ~= '' then return nil end
    local entry = TRACK .. job.key .. '\0' .. job.functionId .. '\0' .. job.rank .. job.id
    return { key = job.key, functionId = job.functionId, entry = entry }
  end

  local function count(inbox, share, change)
    local state = open(inbox, share.key)
    if not share.entry then
      state.running = math.max(state.running + change, 0)
      return
    end
    Jobs.putEntry(inbox.prefix .. share.entry, change > 0)
    add(state.tracks, share.functionId, change)
    add(inbox.stored.keys.functions, share.functionId, change)
  end

  -- For a job that has moved, or has another key.
  function Keys.recount(inbox, job)
    if job.share then count(inbox, job.share, -1) end
    job.share = Keys.shareOf(job)
    if job.share then count(inbox, job.share, 1) end
  end

  local function entriesOf(inbox, key, state)
    local summary, starts, entries = inbox.stored.keys, state.starts, {}
    local limits, hasTracks = summary.limits, next(state.tracks) ~= nil
    if hasTracks and roomOf(state, limits) > 0 then
      for name in pairs(state.tracks) do entries[#entries + 1] = TURNS .. name .. '\0' .. hexTime(state.turn) .. key end
      inbox.newsAtStep = step
    elseif hasTracks or (state.running == 0 and #starts > 0) then
      local start = not hasTracks and starts[#starts - 1] or rateRoom(state, limits) <= 0 and starts[1]
      local wakesAt = start and math.min(start + limits.perMs + 1, NEVER) or NEVER
      entries[1] = SLEEPING .. hexTime(summary.era) .. hexTime(wakesAt) .. key
      if start then summary.sleptAt = serverNow end
      if wakesAt < summary.wakesAt then summary.wakesAt, inbox.newsAtStep = wakesAt, step end
    end
    return entries
  end

  -- Lists and stores the keys that were opened, or forgets them.
  function Keys.save()
    if #changedStates == 0 then return end
    for _, changed in ipairs(changedStates) do
      local inbox, key, state = unpack(changed)
      for _, entry in ipairs(state.listed) do Jobs.putEntry(inbox.prefix .. entry, false) end
      state.listed = entriesOf(inbox, key, state)
      for _, entry in ipairs(state.listed) do Jobs.putEntry(inbox.prefix .. entry, true) end
      local isKept, summary = state.running + #state.listed > 0, inbox.stored.keys
      Records.put(fieldOf(inbox, key), isKept and cmsgpack.pack(state))
      if not isKept then summary.count = summary.count - 1 end
      if summary.count == 0 then inbox.stored.keys = nil end
    end
    states, changedStates = {}, {}
  end

  -- Wakes a chunk of the keys that are due. With new `limits`, all are.
  function Keys.advance(inbox, limits)
    Keys.save()
    local summary = inbox.stored.keys
    if not summary then return end
    local old = summary.limits
    limits = limits or old
    local isSame = limits.concurrency == old.concurrency and limits.max == old.max and limits.perMs == old.perMs
    if not isSame or serverNow < summary.sleptAt then
      summary.limits, summary.era, summary.wakesAt, summary.sleptAt = limits, summary.era + 1, 0, 0
    end
    if summary.wakesAt > serverNow then return end
    local first = inbox.prefix .. SLEEPING
    local present, timeAt = first .. hexTime(summary.era), #first + TIME_WIDTH + 1
    local due = Index.range(first, present .. hexTime(serverNow), CHUNK)
    for _, entry in ipairs(due) do open(inbox, sub(entry, timeAt + TIME_WIDTH)) end
    if #due < CHUNK then
      local later = Index.range(present .. hexTime(serverNow + 1), first, 1)[1]
      summary.wakesAt = later and tonumber(sub(later, timeAt, timeAt + TIME_WIDTH - 1), 16) or NEVER
    end
    Keys.save()
  end

  function Keys.wakesAt(inbox)
    local summary = inbox.stored.keys
    return summary and summary.wakesAt < NEVER and summary.wakesAt or math.huge
  end

  -- What follows `first` in the first `limit` entries of each range, all together and by the number that it starts with.
  local function merged(firsts, limit, width)
    local rests = {}
    for _, first in ipairs(firsts) do
      for _, entry in ipairs(Index.range(first, first, limit)) do rests[#rests + 1] = sub(entry, #first + 1) end
    end
    local function numberOf(rest) return tonumber(sub(rest, 1, width), 16) end
    if #firsts > 1 then table.sort(rests, function(left, right) return numberOf(left) < numberOf(right) end) end
    return rests
  end

  -- The ids of the next jobs to start, in order: one of each key that has room, then a second of each, and so on.
  function Keys.next(inbox, isWanted, limit)
    local summary, turnLists, hands, isSeen = inbox.stored.keys, {}, {}, {}
    for name in pairs(summary.functions) do
      if isWanted(name) then turnLists[#turnLists + 1] = inbox.prefix .. TURNS .. name .. '\0' end
    end
    for _, rest in ipairs(merged(turnLists, limit, TIME_WIDTH)) do
      local key = sub(rest, TIME_WIDTH + 1)
      if not isSeen[key] and #hands < limit then
        local state, tracks, jobs = open(inbox, key), {}, 0
        for name, waiting in pairs(state.tracks) do
          if isWanted(name) then
            tracks[#tracks + 1], jobs = inbox.prefix .. TRACK .. key .. '\0' .. name .. '\0', jobs + waiting
          end
        end
        local most = math.min(roomOf(state, summary.limits), jobs)
        -- A key that lower limits have left without room goes to sleep now, and there may be others behind it.
        if most <= 0 then summary.wakesAt = 0 end
        isSeen[key], hands[#hands + 1] = true, { tracks = tracks, most = most, dealt = 0, taken = 0 }
      end
    end
    local order, ids = {}, {}
    while #hands > 0 do
      local left = {}
      for _, hand in ipairs(hands) do
        if hand.dealt < hand.most and #order < limit then
          hand.dealt, order[#order + 1], left[#left + 1] = hand.dealt + 1, hand, hand
        end
      end
      hands = left
    end
    for _, hand in ipairs(order) do
      hand.front, hand.taken = hand.front or merged(hand.tracks, hand.dealt, RANK_WIDTH), hand.taken + 1
      ids[#ids + 1] = hand.front[hand.taken] and sub(hand.front[hand.taken], RANK_WIDTH + 1)
    end
    return ids
  end

  -- For a job of `Keys.next` that starts. It sends its key to the back.
  function Keys.started(inbox, job)
    local state, summary = open(inbox, job.key), inbox.stored.keys
    local starts, perMs = state.starts, summary.limits.perMs
    state.turn = nextTurn(summary)
    if not perMs then return end
    local function partOf(time) return math.floor(time * PARTS_OF_SPAN / perMs) end
    local at = #starts > 0 and partOf(starts[#starts - 1]) == partOf(serverNow) and #starts - 1 or #starts + 1
    starts[at], starts[at + 1] = serverNow, (starts[at + 1] or 0) + 1
  end

  -- For a removed inbox: forgets a job's key.
  function Keys.forget(inbox, job)
    if job.key ~= '' then Records.put(fieldOf(inbox, job.key), false) end
    job.key, job.share = '', nil
  end

  -- For a removed inbox: drops a chunk of the entries that are no job's place. Gives how many.
  function Keys.dropEntries(inbox)
    for _, kind in ipairs({ TRACK, TURNS, SLEEPING, LABELS }) do
      local first = inbox.prefix .. kind
      local entries = Index.range(first, first, CHUNK)
      for _, entry in ipairs(entries) do
        Jobs.putEntry(entry, false)
        if kind == SLEEPING then Records.put(fieldOf(inbox, sub(entry, #first + 2 * TIME_WIDTH + 1)), false) end
      end
      if #entries > 0 then return #entries end
    end
    return 0
  end
end

-- Takes: { inbox, ids, keys }, where a key starts with '=', or is '' for none. Returns: 1, or 0 in a shard of format 1.
function once.rekey(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  if not inbox then return 1 end
  if inbox.mark ~= FORMAT_MARK then return 0 end
  Jobs.load(inbox, arguments.ids)
  for i, id in ipairs(arguments.ids) do
    local job = inbox.jobs[id]
    if job and statusOf(job) ~= KEPT then
      job.key = arguments.keys[i]
      if statusOf(job) == WAITING then Moves.toWaiting(inbox, job) else Jobs.move(inbox, job, job.place) end
    end
  end
  return 1
end
