-- What Redis remembers of each sender, so that a batch runs at most once however often it is sent.
-- KEYS: the hash of receipts comes first.
--
--   <sender>               { batch, attempt, results, pieces, savedAt, sweptAt }
--   <sender>\0<number>     a piece of the texts of a batch that is being uploaded
--
-- A sender has one batch in flight, so one receipt for each sender is enough. Receipts have no lifetime, because a
-- server that evicts such keys would take one that is still needed. Each sender sweeps up after those that have gone.

local Receipts = {}

-- Far longer than any deadline, which turns away the copies that come after the receipt has gone.
local RECEIPT_MS = 60000

local function pieceField(sender, number)
  return sender .. '\0' .. number
end

function Receipts.load(sender)
  local stored = call('HGET', KEYS[1], sender)
  return stored and cmsgpack.unpack(stored) or { attempt = 0, pieces = 0, savedAt = 0, sweptAt = 0 }
end

local function sweep()
  local stale = {}
  for _, field in ipairs(call('HKEYS', KEYS[1])) do
    local sender = string.match(field, '^[^%z]+')
    if sender and Receipts.load(sender).savedAt < serverNow - RECEIPT_MS then stale[#stale + 1] = field end
  end
  callInChunks('HDEL', KEYS[1], stale)
end

function Receipts.save(sender, receipt)
  local isSweepDue = math.abs(serverNow - receipt.sweptAt) > RECEIPT_MS
  receipt.savedAt, receipt.sweptAt = serverNow, isSweepDue and serverNow or receipt.sweptAt
  call('HSET', KEYS[1], sender, cmsgpack.pack(receipt))
  if isSweepDue then sweep() end
end

function Receipts.addPiece(sender, receipt, piece)
  receipt.pieces = receipt.pieces + 1
  call('HSET', KEYS[1], pieceField(sender, receipt.pieces), piece)
end

function Receipts.joinPieces(sender, receipt)
  local fields = {}
  for number = 1, receipt.pieces do fields[number] = pieceField(sender, number) end
  return table.concat(readFields(KEYS[1], fields))
end

function Receipts.dropPieces(sender, receipt)
  for number = 1, receipt.pieces do call('HDEL', KEYS[1], pieceField(sender, number)) end
  receipt.pieces = 0
end
