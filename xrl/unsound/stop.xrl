<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- A child that stops keeps its turn, so the other one waits for ever. -->
<route name="closing">
  <any_sequence>
    <sequence>
      <task name="lock_doors" address="guard"/>
      <stop/>
    </sequence>
    <task name="count_cash" address="till"/>
  </any_sequence>
</route>
