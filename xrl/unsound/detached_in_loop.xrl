<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- Every mailing waits for an approval that may be skipped. -->
<route name="newsletter">
  <sequence>
    <condition condition="editor in">
      <true>
        <task name="approve" address="editor">
          <event name="approved"/>
        </task>
      </true>
    </condition>
    <while_do condition="more readers">
      <parallel_no_sync>
        <sequence>
          <wait_all>
            <event_ref name="approved"/>
          </wait_all>
          <task name="mail_issue" address="post"/>
        </sequence>
      </parallel_no_sync>
    </while_do>
  </sequence>
</route>
