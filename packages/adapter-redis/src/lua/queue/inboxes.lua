-- Loads and saves inboxes. A key is a queue's name, or <topic>\0<subscription>.
--
-- `inbox.stored` is what lasts: number, sequence, collecting, paused, serial, consumers, idleSince, and dueAt,
-- before which no delay or kept result ends. The index lists 'inbox:<key>', and 'collects:<key>' for the
-- subscriptions that get copies.

local Inboxes = {}
local loadedInboxes, collectorsByTopic, haveInboxesChanged = {}, {}, false

local function isSubscription(key)
  return string.find(key, '\0', 1, true) ~= nil
end

local function inboxOf(key, stored, mark)
  return { key = key, stored = stored, mark = mark, prefix = stored.number .. ':', jobs = {}, servedAtStep = {} }
end

function Inboxes.find(key)
  if loadedInboxes[key] == nil then
    local record = Records.get('inbox:' .. key)
    local mark, packed = splitMark(record or '')
    loadedInboxes[key] = record and inboxOf(key, cmsgpack.unpack(packed), mark)
  end
  return loadedInboxes[key]
end

function Inboxes.create(key)
  local number, mark = Records.nextNumber(), Records.counter()
  call('ZADD', INDEX, 0, 'inbox:' .. key)
  haveInboxesChanged = true
  local stored = { number = number, sequence = 0, consumers = {}, collecting = not isSubscription(key) }
  loadedInboxes[key] = inboxOf(key, stored, mark)
  return loadedInboxes[key]
end

function Inboxes.findOrCreate(key)
  return Inboxes.find(key) or Inboxes.create(key)
end

function Inboxes.setCollecting(inbox, collecting)
  if not isSubscription(inbox.key) then return end
  inbox.stored.collecting, collectorsByTopic = collecting, {}
  if collecting then
    call('ZADD', INDEX, 0, 'collects:' .. inbox.key)
  else
    call('ZREM', INDEX, 'collects:' .. inbox.key)
  end
end

function Inboxes.delete(inbox)
  Inboxes.setCollecting(inbox, false)
  call('ZREM', INDEX, 'inbox:' .. inbox.key)
  Records.put('inbox:' .. inbox.key, false)
  loadedInboxes[inbox.key], haveInboxesChanged = false, true
end

function Inboxes.collectorsOf(topic)
  if not collectorsByTopic[topic] then
    local collectors, first = {}, 'collects:' .. topic .. '\0'
    for i, entry in ipairs(Index.range(first, first, -1)) do
      collectors[i] = Inboxes.find(sub(entry, #'collects:' + 1))
    end
    collectorsByTopic[topic] = collectors
  end
  return collectorsByTopic[topic]
end

function Inboxes.nextSequence(inbox)
  inbox.stored.sequence = inbox.stored.sequence + 1
  return inbox.stored.sequence
end

function Inboxes.save()
  for key, inbox in pairs(loadedInboxes) do
    local record = inbox and inbox.mark .. cmsgpack.pack(inbox.stored)
    if record ~= Records.get('inbox:' .. key) then Records.put('inbox:' .. key, record) end
  end
end

-- Takes the shard to format 2, in which jobs may share bodies.
function once.raiseFormat()
  local mark, last = Records.counter()
  if mark == FORMAT_MARK then return end
  for _, entry in ipairs(Index.range('inbox:', 'inbox:', -1)) do
    local inbox = Inboxes.find(sub(entry, #'inbox:' + 1))
    if inbox then inbox.mark = FORMAT_MARK end
  end
  Records.put('counter', FORMAT_MARK .. last)
end
