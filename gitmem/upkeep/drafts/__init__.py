"""The draft that each upkeep command fills, and the steps that several of them take."""
