-- Ends every script, whose other parts are the function `run`.
-- Returns: their reply. One that says more than the time ends with the text of INFO replication, which tells the
--          engine what it has to wait for. That text is empty on a server that keeps INFO from scripts.

local reply = run()
if #reply > 1 then
  local info = redis.pcall('INFO', 'replication')
  reply[#reply + 1] = type(info) == 'string' and info or ''
end
return reply
