- id: joinwise
  name: joinwise
  description: Check that every case of each workflow model can finish cleanly
  entry: joinwise check
  language: rust
  files: (?i)\.(bpmn2?|pnml|tpn|xrl)$
  # One process already uses every core, and keeps to one memory limit.
  require_serial: true
