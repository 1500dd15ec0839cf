-- Applies commits in order. Each is all or nothing, and its jobs go to the outbox in the same shard.
-- Takes: fields   <scope>\0<key>, ...
--        checks   position of a field, version or false, ...
--        writes   position of a field, head or false, text number, ...
--        rows     the jobs, as in queue/enqueue.lua
--        ends     for each commit, where its part of checks, of writes and of rows ends
-- Returns: the positions of the commits whose checks failed.
--
-- A head is <value length>:<expiry or nothing>:<version>. It is kept apart so that a check never loads a value.

local function versionOf(head)
  return head and string.match(head, '^%d+:[^:]*:(.*)')
end

local function expiryOf(head)
  return head and string.match(head, '^%d+:([^:]+)')
end

local function appendPair(list, first, second)
  local length = #list
  list[length + 1], list[length + 2] = first, second
end

-- `written` maps the position of each field that changed to the index of its last write.
local function storeEntries(fields, storedHeads, writes, written)
  local HEADS, VALUES, STATE_KEYS, EXPIRIES = KEYS[5], KEYS[6], KEYS[7], KEYS[8]
  local heads, values, created, deleted, expiring, lasting = {}, {}, {}, {}, {}, {}
  for position, at in pairs(written) do
    local field, before, after = fields[position], storedHeads[position], writes[at + 1]
    if after then
      appendPair(heads, field, after)
      appendPair(values, field, text(writes[at + 2]))
      if not before then appendPair(created, '0', field) end
    elseif before then
      deleted[#deleted + 1] = field
    end
    local expiry = expiryOf(after)
    if expiry then
      appendPair(expiring, expiry, field)
    elseif expiryOf(before) then
      lasting[#lasting + 1] = field
    end
  end
  callInChunks('HDEL', HEADS, deleted)
  callInChunks('HDEL', VALUES, deleted)
  callInChunks('ZREM', STATE_KEYS, deleted)
  callInChunks('HSET', HEADS, heads)
  callInChunks('HSET', VALUES, values)
  callInChunks('ZADD', STATE_KEYS, created)
  callInChunks('ZADD', EXPIRIES, expiring)
  callInChunks('ZREM', EXPIRIES, lasting)
end

function once.commit(arguments)
  local checks, writes, ends = arguments.checks, arguments.writes, arguments.ends
  local storedHeads = readFields(KEYS[5], arguments.fields)
  local storedVersions, written, rows, failed = {}, {}, {}, {}
  for position = 1, #storedHeads do storedVersions[position] = versionOf(storedHeads[position]) end

  local function checksHold(first, last)
    for i = first, last, 2 do
      local position = checks[i]
      local version, at = storedVersions[position], written[position]
      if at then version = versionOf(writes[at + 1]) end
      if version ~= checks[i + 1] then return false end
    end
    return true
  end

  local checksEnd, writesEnd, rowsEnd = 0, 0, 0
  for i = 1, #ends, 3 do
    if checksHold(checksEnd + 1, ends[i]) then
      for at = writesEnd + 1, ends[i + 1], 3 do written[writes[at]] = at end
      for at = rowsEnd + 1, ends[i + 2] do rows[#rows + 1] = arguments.rows[at] end
    else
      failed[#failed + 1] = (i + 2) / 3
    end
    checksEnd, writesEnd, rowsEnd = ends[i], ends[i + 1], ends[i + 2]
  end
  once.enqueue(rows)
  storeEntries(arguments.fields, storedHeads, writes, written)
  return failed
end
