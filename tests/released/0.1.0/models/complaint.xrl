<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "xrl.dtd">
<!-- The complaint process of van der Aalst, Verbeek and Kumar, "Verification of XRL". It is
     sound. Only the timeout of the first wait sets 'receipt', so that wait never ends by the
     event. -->
<route name="complaint">
  <sequence>
    <task name="register" address="desk"/>
    <parallel_sync>
      <sequence>
        <task name="send" address="post"/>
        <wait_all>
          <event_ref name="receipt"/>
          <timeout time="3 days" type="relative">
            <task name="timeout" address="desk">
              <event name="receipt"/>
            </task>
          </timeout>
        </wait_all>
      </sequence>
      <sequence>
        <task name="evaluate" address="manager"/>
        <condition condition="needs processing">
          <true>
            <sequence>
              <wait_all>
                <event_ref name="receipt"/>
              </wait_all>
              <while_do condition="not okay">
                <sequence>
                  <task name="process" address="claims"/>
                  <task name="check" address="manager"/>
                </sequence>
              </while_do>
            </sequence>
          </true>
        </condition>
      </sequence>
    </parallel_sync>
    <task name="archive" address="desk"/>
  </sequence>
</route>
