<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- Each round sets the event again, which changes nothing. -->
<route name="drafting">
  <parallel_sync>
    <sequence>
      <task name="draft" address="author">
        <event name="drafted"/>
      </task>
      <while_do condition="changes wanted">
        <task name="revise" address="author">
          <event name="revised"/>
        </task>
      </while_do>
    </sequence>
    <sequence>
      <wait_any>
        <event_ref name="drafted"/>
        <event_ref name="revised"/>
      </wait_any>
      <task name="read" address="editor"/>
    </sequence>
  </parallel_sync>
</route>
