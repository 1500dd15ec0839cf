-- Stores one piece of a batch's texts, ahead of the batch. A piece that comes out of turn is ignored.
-- KEYS: receipts.
-- ARGV: the sender, the attempt, the piece's number from 1, the piece.
-- Returns: { server time }.

local sender, attempt, number = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local receipt = Receipts.load(sender)
if attempt > receipt.attempt then
  Receipts.dropPieces(sender, receipt)
  receipt.attempt = attempt
end
if attempt == receipt.attempt and number == receipt.pieces + 1 then Receipts.addPiece(sender, receipt, ARGV[4]) end
Receipts.save(sender, receipt)
return { serverNow }
