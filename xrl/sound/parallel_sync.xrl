<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- Both bookings complete before the confirmation. -->
<route name="trip">
  <sequence>
    <parallel_sync>
      <task name="book_flight" address="airline"/>
      <task name="book_hotel" address="hotel"/>
    </parallel_sync>
    <task name="confirm" address="agent"/>
  </sequence>
</route>
