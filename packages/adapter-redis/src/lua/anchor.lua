-- Keeps a key in existence, with a member that stands for nothing. See anchors.ts.
-- KEYS: the key.
-- ARGV: the command that adds the member, without the key.
-- Returns: { server time }.

call(ARGV[1], KEYS[1], unpack(ARGV, 2))
return { serverNow }
