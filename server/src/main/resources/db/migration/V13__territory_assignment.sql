-- Which world manager has which part of the terrain: an Assignment of territory.proto, in Base64.
ALTER TABLE territory ADD COLUMN assignment TEXT NOT NULL DEFAULT '';
