-- Redis undoes nothing when a script fails. So before the first write, this finds what could make a command fail:
-- a permission that the user lacks, or a key of another type. Lack of memory refuses a script whole.

local function refusal(problem)
  return redis.error_reply('REFUSED ' .. problem)
end

-- Every command of the batch script, with arguments of the right shape after the key.
local commandsByKey = {
  [RECORDS] = { { 'HGET', '' }, { 'HMGET', '' }, { 'HKEYS' }, { 'HSET', '', '' }, { 'HDEL', '' } },
  [INDEX] = {
    { 'ZRANGE', 0, 0 }, { 'ZLEXCOUNT', '+', '-' }, { 'ZADD', 0, '' }, { 'ZREM', '' }, { 'ZREMRANGEBYLEX', '+', '-' },
  },
}

for key, commands in pairs(commandsByKey) do
  for _, command in ipairs(commands) do
    if not redis.acl_check_cmd(command[1], key, unpack(command, 2)) then
      return refusal(format('its user may not run %s on %s. Allow that in the ACL', command[1], key))
    end
  end
end

local IS_SORTED_SET = { [4] = true, [7] = true, [8] = true }

for number, key in ipairs(KEYS) do
  local reply = IS_SORTED_SET[number] and redis.pcall('ZLEXCOUNT', key, '+', '-') or redis.pcall('HGET', key, LAST)
  if type(reply) == 'table' then
    return refusal(format('%s is unusable (%s). Another program may have overwritten it', key, reply.err))
  end
end
