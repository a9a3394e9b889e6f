<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- Three tasks in order. -->
<route name="order">
  <sequence>
    <task name="pick" address="store"/>
    <task name="pack" address="store"/>
    <task name="ship" address="carrier"/>
  </sequence>
</route>
