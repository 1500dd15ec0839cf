-- Reads state. Fields and heads are as in commit.lua.
-- KEYS: heads, values, keys, expiries.
-- ARGV: the name of a query below, then its arguments.
-- Returns: { server time, the query's result }.

local HEADS, VALUES, STATE_KEYS, EXPIRIES = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local queries = {}

-- Cuts `fields` after the one whose value reaches `maxBytes`. Gives the heads, and the values of those that remain.
local function readEntries(fields, maxBytes)
  local heads, bytes = readFields(HEADS, fields), 0
  for i = 1, #heads do
    if heads[i] then bytes = bytes + string.match(heads[i], '^%d+') end
    if bytes >= maxBytes then
      for extra = #fields, i + 1, -1 do fields[extra], heads[extra] = nil, nil end
      break
    end
  end
  return heads, readFields(VALUES, fields)
end

-- Takes: maxBytes, the fields as a JSON array. Returns: { heads, values }.
function queries.read(maxBytes, fields)
  return { readEntries(cjson.decode(fields), tonumber(maxBytes)) }
end

-- Takes: maxBytes, limit, the start as a ZRANGE bound, the prefix. Returns: { fields, heads, values, 1 if more }.
function queries.scan(maxBytes, limit, start, prefix)
  local fields = call('ZRANGE', STATE_KEYS, start, '(' .. prefix .. LAST, 'BYLEX', 'LIMIT', 0, limit + 1)
  local found = #fields
  fields[limit + 1] = nil
  local heads, values = readEntries(fields, tonumber(maxBytes))
  return { fields, heads, values, #fields < found and 1 or 0 }
end

-- Takes: limit. Returns: { field, expiry, ... }.
function queries.expiring(limit)
  return call('ZRANGE', EXPIRIES, '-inf', '+inf', 'BYSCORE', 'LIMIT', 0, limit, 'WITHSCORES')
end

-- Takes: the scope to go on after, if any. Returns: the next scopes, and none at the end.
function queries.scopes(after)
  local scopes = {}
  while #scopes < CHUNK do
    local field = call('ZRANGE', STATE_KEYS, after and '[' .. after .. '\1' or '-', '+', 'BYLEX', 'LIMIT', 0, 1)[1]
    if not field then break end
    after = sub(field, 1, string.find(field, '\0', 1, true) - 1)
    scopes[#scopes + 1] = after
  end
  return scopes
end

return { serverNow, queries[ARGV[1]](unpack(ARGV, 2)) }
