caveats:
  later: CANN 8.5.0.alpha001 refuses this; later releases accept it.
  docs: Only upstream's documentation asks for this; its code does not check it.
