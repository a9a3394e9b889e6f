#![no_main]

joinwise_fuzz::target!(joinwise_fuzz::conditions);
