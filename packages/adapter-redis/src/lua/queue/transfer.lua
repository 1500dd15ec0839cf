-- Copies inboxes out and in, while no engine uses them. Reading moves no job, not even one that is due.

-- Takes: { inbox }. Returns: { collecting, serial, paused }.
function reads.switches(arguments)
  local stored = Inboxes.find(arguments.inbox).stored
  return { stored.collecting and 1 or 0, stored.serial and 1 or 0, stored.paused and 1 or 0 }
end

-- Takes: { inbox, status, from }. Returns: { ids in the index's order, their sequences, the next `from` or false }.
function reads.places(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  local jobs = inbox and Index.jobs(inbox, arguments.from or arguments.status, arguments.status, CHUNK) or {}
  local ids, sequences = {}, {}
  for i, job in ipairs(jobs) do ids[i], sequences[i] = job.id, sequenceOf(job) end
  return { ids, sequences, #jobs == CHUNK and jobs[CHUNK].place .. jobs[CHUNK].id .. '\0' }
end

-- Takes: { inbox, ids, maxBytes }. Returns, for as many of the ids as fit:
-- { { status, holds its dedup key, is in its group's line, kept until or false, as in `describeFully` }, ... }.
function reads.dump(arguments)
  local page, bytes = {}, 0
  for i, job in ipairs(Jobs.getAll(Inboxes.find(arguments.inbox), arguments.ids)) do
    local status, described = statusOf(job), describeFully(job)
    local keptUntil = status == KEPT and tonumber(sub(job.place, 2, TIME_WIDTH + 1), 16)
    page[i] = { status, job.dedup ~= '' and 1 or 0, job.isInLine and 1 or 0, keptUntil, described }
    bytes = bytes + lengthOf(described)
    if bytes >= arguments.maxBytes then break end
  end
  return page
end

-- A job that has ended stays outside its group's line, unless it blocks the group.
local function loadJob(inbox, row, history)
  local isInLine = history.status == 'pending' or history.blocksGroup
  addJob(inbox, row, isInLine and row[6] or '')
  local job = inbox.jobs[row[2]]
  job.group, job.attempts, job.interruptions = row[6] or '', history.attempts, history.interruptions
  for i, note in ipairs(NOTES) do
    if history.notes[i] then Jobs.putNote(inbox, job, note, text(history.notes[i])) end
  end
  if history.filing then Jobs.file(inbox, job, history.filing) end
  if history.status == 'dead' then Moves.toDead(inbox, job, history.blocksGroup) end
  if history.status == 'done' then Moves.toKept(inbox, job, history.keptUntil) end
end

-- Takes: { inbox, collecting, serial, paused, rows as for `enqueue`, histories (`History` in queue/transfer.ts) }.
function once.load(arguments)
  local inbox = Inboxes.findOrCreate(arguments.inbox)
  Inboxes.setCollecting(inbox, arguments.collecting)
  inbox.stored.serial, inbox.stored.paused, inbox.stored.idleSince = arguments.serial, arguments.paused, serverNow
  preload(arguments.rows)
  for i, row in ipairs(arguments.rows) do
    if not inbox.jobs[row[2]] then loadJob(inbox, row, arguments.histories[i]) end
  end
end
