-- Gives one function's waiting and delayed jobs to another, a chunk at a time, as in operate.lua.

local REASSIGNED_BYTES = 8 * 1024 * 1024

-- A job's content starts '[<time>,<function as JSON>,' (`Label` in queue/job-codec.ts). A damaged one stays as it is.
local function relabelled(content, from, to)
  local comma = content and string.find(content, ',', 1, true)
  if not comma or sub(content, comma + 1, comma + #from) ~= from then return content end
  return sub(content, 1, comma) .. to .. sub(content, comma + #from + 1)
end

-- Takes: { inbox, from, to, fromJson, toJson, resume }. It goes in the order in which jobs move, so none slips past it.
function once.reassign(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  if not inbox then return { 0, false } end
  local ranges = { DELAYED, 'w\0', readyPlace(arguments.from, '') }
  local lastSequence, range, first = unpack(arguments.resume or { inbox.stored.sequence, 1, DELAYED })
  local found = Index.jobs(inbox, first, ranges[range], CHUNK)
  local isFull, matches, fields = #found == CHUNK, {}, {}
  for _, job in ipairs(found) do
    if job.functionId == arguments.from and sequenceOf(job) <= lastSequence then matches[#matches + 1] = job end
  end
  local wanted, jobs = #matches, withinBytes(matches, REASSIGNED_BYTES)
  local last = #jobs < wanted and jobs[#jobs] or isFull and found[CHUNK]
  local resume = last and { lastSequence, range, last.place .. last.id .. '\0' }
    or range < #ranges and { lastSequence, range + 1, ranges[range + 1] }
  for i, job in ipairs(jobs) do fields[i] = job.field end
  for i, content in ipairs(Jobs.readTexts(fields)) do
    local job = jobs[i]
    job.functionId, changedTexts[job.field] = arguments.to, relabelled(content, arguments.fromJson, arguments.toJson)
    if statusOf(job) == WAITING then Moves.toWaiting(inbox, job) else Jobs.touch(inbox, job) end
  end
  return { #jobs, resume }
end
