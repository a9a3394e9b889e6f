<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- Nothing that follows a stop ever starts. -->
<route name="order">
  <sequence>
    <task name="pick" address="store"/>
    <task name="pack" address="store"/>
    <stop/>
    <task name="ship" address="carrier"/>
  </sequence>
</route>
