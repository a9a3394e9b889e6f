<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- A loop may run no round at all, and then its event never occurs. -->
<route name="drafting">
  <sequence>
    <while_do condition="changes wanted">
      <task name="revise" address="author">
        <event name="revised"/>
      </task>
    </while_do>
    <wait_all>
      <event_ref name="revised"/>
    </wait_all>
    <task name="publish" address="editor"/>
  </sequence>
</route>
