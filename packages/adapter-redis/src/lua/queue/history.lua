-- Finished jobs that are found by their labels. `Jobs.file` keeps their entries.

-- Replaces the headers in the first line of a job's content (`Label` in queue/job-codec.ts).
local function replaceHeaders(job, headers)
  local content = Jobs.readTexts({ job.field })[1]
  local lineEnd = string.find(content, '\n', 1, true)
  local label = cjson.decode(sub(content, 1, lineEnd))
  -- cjson would round the time.
  label[1], label[3] = 0, headers
  changedTexts[job.field] = string.match(content, '^[^,]+') .. sub(cjson.encode(label), 3) .. sub(content, lineEnd)
end

-- Takes: { inbox, labels, cursor, limit, maxBytes }. Returns: as `reads.list` does.
function reads.search(arguments)
  local inbox = Inboxes.find(arguments.inbox)
  if not inbox then return { {}, false } end
  local first, page, bytes, ids = inbox.prefix .. LABELS .. arguments.labels[1] .. '\0', {}, 0, {}
  local entries = Index.range(first .. (arguments.cursor or ''), first, arguments.limit + 1)
  for i, entry in ipairs(entries) do ids[i] = sub(entry, #first + TIME_WIDTH + 1) end
  Jobs.load(inbox, ids)
  for i, entry in ipairs(entries) do
    if i > arguments.limit or bytes >= arguments.maxBytes then return { page, sub(entry, #first + 1) } end
    local job = Moves.findLive(inbox, ids[i])
    for _, label in ipairs(arguments.labels) do
      job = job and string.find(job.filing, '\0' .. label .. '\0', 1, true) and job
    end
    if job then
      page[#page + 1] = describeFully(job)
      bytes = bytes + lengthOf(page[#page])
    end
  end
  return { page, false }
end
