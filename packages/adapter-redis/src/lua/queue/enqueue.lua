-- Adds jobs to inboxes and topics.
-- A row is { target, id, function, body size, content, [group, runAt, priority, dedup, debounces, key] } (`JobRow` in
-- queue/job-codec.ts). A target is '@' and an inbox's key, or '#' and a topic.

local SERIAL_GROUP = '=*'

-- Calls `visit(inbox, row, group, row number)` for each copy that the rows make.
local function eachCopy(rows, visit)
  local target, isTopic, inboxes
  for number = 1, #rows do
    local row = rows[number]
    if row[1] ~= target then
      target, isTopic = row[1], sub(row[1], 1, 1) == '#'
      inboxes = isTopic and Inboxes.collectorsOf(sub(target, 2)) or { Inboxes.findOrCreate(sub(target, 2)) }
    end
    for i = 1, #inboxes do
      visit(inboxes[i], row, isTopic and inboxes[i].stored.serial and SERIAL_GROUP or row[6] or '', number)
    end
  end
end

local function append(lists, owner, item)
  local list = lists[owner]
  if list then list[#list + 1] = item else lists[owner] = { item } end
end

-- Loads in a few commands everything that adding the rows will look up.
local function preload(rows)
  local ids, groupFields, fields = {}, {}, {}
  eachCopy(rows, function(inbox, row, group)
    append(ids, inbox, row[2])
    Bodies.expect(row[5])
    if group ~= '' then
      fields[#fields + 1] = groupField(inbox, group)
      append(groupFields, inbox, fields[#fields])
    end
    if row[9] then fields[#fields + 1] = dedupField(inbox, row[9]) end
  end)
  Records.load(fields)
  for inbox, ownFields in pairs(groupFields) do
    for _, field in ipairs(ownFields) do append(ids, inbox, Records.get(field) or nil) end
  end
  for inbox, ownIds in pairs(ids) do Jobs.load(inbox, ownIds) end
end

-- Gives nothing, unless a job holds its id or its dedup key. Then it stores nothing, and gives that job's id.
-- A job that debounces takes the key instead.
local function addJob(inbox, row, group)
  local id, dedup = row[2], row[9]
  if inbox.jobs[id] and Moves.findLive(inbox, id) then return id end
  if dedup then
    local holder = Records.get(dedupField(inbox, dedup))
    if holder and not row[10] then return holder end
    if holder then Moves.giveWay(inbox, Jobs.get(inbox, holder)) end
    Records.put(dedupField(inbox, dedup), id)
  end
  local job = plainJob(id, inbox.prefix .. id, false, newRank(inbox, row[8] or 0), row[3], row[4])
  if row[7] then job.runAt, job.dedup = row[7], dedup or '' end
  if group ~= '' then job.group = group end
  -- An engine of format 1 would upset a key's counts. The job gets its key once the shard is marked.
  if row[11] and inbox.mark == FORMAT_MARK then job.key = row[11] end
  inbox.jobs[id], changedTexts[job.field], job.body = job, Bodies.take(row[5])
  Moves.joinGroup(inbox, job)
  Moves.toWaitingOrDelayed(inbox, job)
end

-- Returns: { { { row number, id of the job that holds its id or dedup key }, ... } for the rows that made no copy,
--            { { topic, how many subscriptions collect it }, ... } }.
function once.enqueue(rows)
  local target = rows[1] and rows[1][1]
  local firstInbox = target and sub(target, 1, 1) == '@' and Inboxes.findOrCreate(sub(target, 2))
  if firstInbox and Plain.add(firstInbox, rows) then return { {}, {} } end
  preload(rows)
  local holders, isStored, duplicates, fanOuts = {}, {}, {}, {}
  eachCopy(rows, function(inbox, row, group, number)
    local holder = addJob(inbox, row, group)
    if not holder then isStored[number] = true end
    if holder == row[2] or not holders[number] then holders[number] = holder end
  end)
  for number, id in pairs(holders) do
    if not isStored[number] then duplicates[#duplicates + 1] = { number, id } end
  end
  for topic, collectors in pairs(collectorsByTopic) do fanOuts[#fanOuts + 1] = { topic, #collectors } end
  return { duplicates, fanOuts }
end
