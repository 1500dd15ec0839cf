-- Moves jobs to other groups, as `JobControl.regroup` describes.

local function isFixed(job)
  return statusOf(job) == RUNNING or statusOf(job) == DEAD
end

local function neighbour(inbox, id)
  return id and id ~= '' and Jobs.get(inbox, id)
end

-- Looks for the job's place from `after` towards the head, or else from the end. Tells whether it waits in line.
local function moveToGroup(inbox, job, group, after)
  local isDead, wasInLine = statusOf(job) == DEAD, job.isInLine
  if statusOf(job) == RUNNING or statusOf(job) == KEPT or job.group == group then return false end
  if wasInLine then leaveGroup(inbox, job) end
  job.group = group
  Jobs.touch(inbox, job)
  if isDead and not wasInLine then return false end
  local before = neighbour(inbox, after and after.before or Records.get(groupField(inbox, group)))
  while before and not isFixed(before) and (isDead or sequenceOf(before) > sequenceOf(job)) do
    after, before = before, neighbour(inbox, before.before)
  end
  if isDead and before then return false end
  job.isInLine, job.before, job.after = true, before and before.id or '', after and after.id or ''
  if before then before.after = job.id end
  if after then after.before = job.id else Records.put(groupField(inbox, group), job.id) end
  for _, changed in ipairs({ job, before or job, after or job }) do
    if statusOf(changed) == WAITING then Moves.toWaiting(inbox, changed) else Jobs.touch(inbox, changed) end
  end
  return not isDead
end

-- Takes: { inbox, ids, groups }, where each group starts with '='.
function once.regroup(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  if not inbox then return end
  local jobs, groups, lastMoved = Jobs.getAll(inbox, arguments.ids), {}, {}
  for i, id in ipairs(arguments.ids) do groups[id] = arguments.groups[i] end
  -- Newest first, so that each group is walked once.
  table.sort(jobs, function(left, right) return sequenceOf(left) > sequenceOf(right) end)
  for _, job in ipairs(jobs) do
    local group = groups[job.id]
    if moveToGroup(inbox, job, group, lastMoved[group]) then lastMoved[group] = job end
  end
end
