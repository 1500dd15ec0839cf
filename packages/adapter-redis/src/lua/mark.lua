-- Gives WAIT something to wait for: a write that comes after all others, and that leaves nothing behind.
-- KEYS: any hash, which brings the script to that hash's server.
-- Returns: { server time, 1 }.

-- Keeps it out of the master's own log, so that it costs no sync there.
redis.set_repl(redis.REPL_REPLICA)
call('HSET', KEYS[1], LAST, '')
call('HDEL', KEYS[1], LAST)
return { serverNow, 1 }
