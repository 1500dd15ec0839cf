-- Sets one field of a bookkeeping hash, also on a server that is full.
-- KEYS: the hash.
-- ARGV: HSET or HSETNX, the field, the value.
-- Returns: { server time, what the field now holds }.

call(ARGV[1], KEYS[1], ARGV[2], ARGV[3])
return { serverNow, call('HGET', KEYS[1], ARGV[2]) }
