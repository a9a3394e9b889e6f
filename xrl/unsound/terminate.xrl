<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- One branch always terminates the instance, so the task after the join never runs. -->
<route name="application">
  <sequence>
    <parallel_sync>
      <sequence>
        <task name="reject" address="clerk"/>
        <terminate/>
      </sequence>
      <task name="check_papers" address="clerk"/>
    </parallel_sync>
    <task name="archive" address="clerk"/>
  </sequence>
</route>
