<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- A rejection ends the whole instance, the branch that waits for approval too. -->
<route name="application">
  <parallel_sync>
    <condition condition="eligible">
      <true>
        <task name="approve" address="clerk">
          <event name="approved"/>
        </task>
      </true>
      <false>
        <sequence>
          <task name="reject" address="clerk"/>
          <terminate/>
        </sequence>
      </false>
    </condition>
    <sequence>
      <wait_all>
        <event_ref name="approved"/>
      </wait_all>
      <task name="pay_grant" address="finance"/>
    </sequence>
  </parallel_sync>
</route>
