-- Applies commits in order. Each is all or nothing, and its jobs go to the outbox in the same shard.
-- Takes: { fields, commits }. A field is <scope>\0<key>, and commits name it by its position. A commit is
--        { { position, version or false, ... }, { position, head or false, text number, ... }, job rows }.
-- Returns: the positions of the commits whose checks failed.
--
-- A head is <value length>:<expiry or nothing>:<version>. It is kept apart so that a check never loads a value.

local function parseHead(head)
  if not head then return '', false end
  return string.match(head, '^%d+:([^:]*):(.*)')
end

local function checksHold(checks, heads)
  for i = 1, #checks, 2 do
    local _, version = parseHead(heads[checks[i]])
    if version ~= checks[i + 1] then return false end
  end
  return true
end

local function storeEntries(fields, storedHeads, heads, values)
  local HEADS, VALUES, STATE_KEYS, EXPIRIES = KEYS[5], KEYS[6], KEYS[7], KEYS[8]
  local headChanges, valueChanges, created, deleted, expiring, lasting = {}, {}, {}, {}, {}, {}
  for position, value in pairs(values) do
    local field, before, after = fields[position], storedHeads[position], heads[position]
    headChanges[field], valueChanges[field] = after, value
    if after and not before then
      local at = #created
      created[at + 1], created[at + 2] = '0', field
    elseif before and not after then
      deleted[#deleted + 1] = field
    end
    local expiry = parseHead(after)
    if expiry ~= '' then
      local at = #expiring
      expiring[at + 1], expiring[at + 2] = expiry, field
    elseif parseHead(before) ~= '' then
      lasting[#lasting + 1] = field
    end
  end
  writeFields(HEADS, headChanges)
  writeFields(VALUES, valueChanges)
  callInChunks('ZADD', STATE_KEYS, created)
  callInChunks('ZREM', STATE_KEYS, deleted)
  callInChunks('ZADD', EXPIRIES, expiring)
  callInChunks('ZREM', EXPIRIES, lasting)
end

function once.commit(arguments)
  local storedHeads = readFields(KEYS[5], arguments.fields)
  local heads, values, rows, failed = {}, {}, {}, {}
  for position = 1, #storedHeads do heads[position] = storedHeads[position] end
  for number, commit in ipairs(arguments.commits) do
    local writes, jobs = commit[2], commit[3]
    if checksHold(commit[1], heads) then
      for i = 1, #writes, 3 do
        heads[writes[i]], values[writes[i]] = writes[i + 1], writes[i + 1] and text(writes[i + 2])
      end
      for i = 1, #jobs do rows[#rows + 1] = jobs[i] end
    else
      failed[#failed + 1] = number
    end
  end
  once.enqueue(rows)
  storeEntries(arguments.fields, storedHeads, heads, values)
  return failed
end
