-- What Redis remembers of each lane, so that a batch runs at most once however often it is sent.
-- KEYS: the hash of receipts comes first.
--
--   <lane>               { batch, attempt, results, pieces, savedAt, sweptAt }
--   <lane>\0<number>     a piece of the texts of a batch that is being uploaded
--
-- A lane has one batch in flight, so one receipt for each lane is enough. Receipts have no lifetime, because a
-- server that evicts such keys would take one that is still needed. Each lane sweeps up after those that have gone.

local Receipts = {}

-- Far longer than any deadline, which turns away the copies that come after the receipt has gone.
local RECEIPT_MS = 60000

local function pieceField(lane, number)
  return lane .. '\0' .. number
end

function Receipts.load(lane)
  local stored = call('HGET', KEYS[1], lane)
  return stored and cmsgpack.unpack(stored) or { attempt = 0, pieces = 0, savedAt = 0, sweptAt = 0 }
end

local function sweep()
  local stale = {}
  for _, field in ipairs(call('HKEYS', KEYS[1])) do
    local lane = string.match(field, '^[^%z]+')
    if lane and Receipts.load(lane).savedAt < serverNow - RECEIPT_MS then stale[#stale + 1] = field end
  end
  callInChunks('HDEL', KEYS[1], stale)
end

function Receipts.save(lane, receipt)
  local isSweepDue = math.abs(serverNow - receipt.sweptAt) > RECEIPT_MS
  receipt.savedAt, receipt.sweptAt = serverNow, isSweepDue and serverNow or receipt.sweptAt
  call('HSET', KEYS[1], lane, cmsgpack.pack(receipt))
  if isSweepDue then sweep() end
end

function Receipts.addPiece(lane, receipt, piece)
  receipt.pieces = receipt.pieces + 1
  call('HSET', KEYS[1], pieceField(lane, receipt.pieces), piece)
end

function Receipts.joinPieces(lane, receipt)
  local fields = {}
  for number = 1, receipt.pieces do fields[number] = pieceField(lane, number) end
  return table.concat(readFields(KEYS[1], fields))
end

function Receipts.dropPieces(lane, receipt)
  for number = 1, receipt.pieces do call('HDEL', KEYS[1], pieceField(lane, number)) end
  receipt.pieces = 0
end
