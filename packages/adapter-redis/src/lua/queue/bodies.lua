-- Large bodies that several jobs share. The text 'body:<number>' holds one, and the record of that name counts its
-- jobs. Such a job has the name in `job.body`, and its own text ends after its label. Only a shard of format 2 has any.

local Bodies = {}

-- By a body's place in ARGV: how many copies the rows would make of it, and the name that it is stored under.
local copiesOfBody, namesOfBodies = {}, {}
local loadedBodies = {}

local function addUsers(name, change)
  local users = tonumber(Records.get(name) or 0) + change
  Records.put(name, users > 0 and tostring(users))
  return users
end

-- `content` is the number of a text, or for a large body { the label's number, the body's }.
function Bodies.expect(content)
  if type(content) ~= 'table' then return end
  local at = textOffset + content[2]
  copiesOfBody[at] = (copiesOfBody[at] or 0) + 1
end

-- Gives a new job's own text, and the name of the body that it shares, if any.
function Bodies.take(content)
  if type(content) ~= 'table' then return text(content) end
  local label, at = text(content[1]), textOffset + content[2]
  if copiesOfBody[at] < 2 or Records.counter() ~= FORMAT_MARK then return label .. ARGV[at] end
  if not namesOfBodies[at] then
    local name = 'body:' .. Records.nextNumber()
    namesOfBodies[at], changedTexts[name] = name, ARGV[at]
  end
  addUsers(namesOfBodies[at], 1)
  return label, namesOfBodies[at]
end

function Bodies.release(name)
  if addUsers(name, -1) <= 0 then changedTexts[name] = false end
end

function Bodies.read(name)
  loadedBodies[name] = loadedBodies[name] or changedTexts[name] or call('HGET', TEXTS, name)
  return loadedBodies[name] or ''
end
