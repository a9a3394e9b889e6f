<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- Every branch stops, so the join waits for nobody. -->
<route name="closing">
  <parallel_sync>
    <sequence>
      <task name="lock_doors" address="guard"/>
      <stop/>
    </sequence>
    <sequence>
      <task name="count_cash" address="till"/>
      <stop/>
    </sequence>
  </parallel_sync>
</route>
