# Whether x1 and x2 are stored transposed. The including spec defines `stated1` and `stated2`, its two attributes.
# A profile does not record them, but the shapes often leave only one reading in which K agrees.
let:
  as_stated: surely(stated1 or not stated1) and surely(stated2 or not stated2) or not surely(min(x1.rank, x2.rank) >= 2)
  readings: >-
    [pair for pair in ((False, False), (False, True), (True, False), (True, True))
     if not surely(pair[0] != stated1 or pair[1] != stated2 or x1.shape[-2 if pair[0] else -1] != x2.shape[-1 if pair[1] else -2])]
  flip1: stated1 if as_stated or any(a != readings[0][0] for a, b in readings) else any(a for a, b in readings)
  flip2: stated2 if as_stated or any(b != readings[0][1] for a, b in readings) else any(b for a, b in readings)
