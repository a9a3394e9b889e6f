<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- Any number of mailings may be under way at once. Syntax alone shows that this is sound. -->
<route name="newsletter">
  <while_do condition="more readers">
    <parallel_no_sync>
      <task name="mail_issue" address="post"/>
    </parallel_no_sync>
  </while_do>
</route>
