package multiverse.cluster.messages;

import multiverse.platform.bus.Topic;
import multiverse.protocol.FiguresRequest;
import multiverse.protocol.MapTile;
import multiverse.protocol.ProcessFigures;
import multiverse.protocol.WorldMap;

/** Every topic of the world's roles. Arguments are ids of members, never users' text. */
public final class Topics {
  public static final Topic<Member> MEMBERS = new Topic<>("members", Member.parser());
  public static final Topic<TerritoryRecord> TERRITORY =
      new Topic<>("territory", TerritoryRecord.parser());
  public static final Topic<ProxyProbe> PROXY_PROBES =
      new Topic<>("proxyprobes", ProxyProbe.parser());
  public static final Topic<LoadReport> LOAD = new Topic<>("load", LoadReport.parser());
  public static final Topic<BlockNumbers> BLOCK_NUMBERS =
      new Topic<>("blocknumbers", BlockNumbers.parser());
  public static final Topic<CensusRequest> CENSUS_REQUESTS =
      new Topic<>("census", CensusRequest.parser());
  public static final Topic<MapQuery> MAP_REQUESTS = new Topic<>("maprequests", MapQuery.parser());
  public static final Topic<Strays> STRAYS = new Topic<>("strays", Strays.parser());
  public static final Topic<InstancesVersion> INSTANCES =
      new Topic<>("instances", InstancesVersion.parser());
  public static final Topic<Reload> RELOADS = new Topic<>("reloads", Reload.parser());
  public static final Topic<ReloadAnswer> RELOAD_ANSWERS =
      new Topic<>("reloadanswers", ReloadAnswer.parser());
  public static final Topic<WorldMap> MAP = new Topic<>("map", WorldMap.parser());
  public static final Topic<TileQuery> TILE_REQUESTS =
      new Topic<>("tilerequests", TileQuery.parser());
  public static final Topic<FootprintBatch> FOOTPRINTS =
      new Topic<>("footprints", FootprintBatch.parser());
  public static final Topic<FootprintQuery> FOOTPRINT_REQUESTS =
      new Topic<>("footprintrequests", FootprintQuery.parser());
  public static final Topic<Attention> ATTENTION = new Topic<>("attention", Attention.parser());
  public static final Topic<SpawnOrder> SPAWN_ORDERS =
      new Topic<>("spawnorders", SpawnOrder.parser());
  public static final Topic<SpawnReceipt> SPAWN_RECEIPTS =
      new Topic<>("spawnreceipts", SpawnReceipt.parser());

  public static final Topic<FiguresRequest> FIGURES_REQUESTS =
      new Topic<>("figuresrequests", FiguresRequest.parser());
  public static final Topic<ProcessFigures> FIGURES =
      new Topic<>("figures", ProcessFigures.parser());

  public static final Topic<ChangesHint> SOCIAL_CHANGES =
      new Topic<>("socialchanges", ChangesHint.parser());

  public static final Topic<DeletionHint> DELETIONS =
      new Topic<>("deletions", DeletionHint.parser());

  private Topics() {}

  public static Topic<ProxyProbe> probeAnswers(String asker) {
    return new Topic<>("probeanswers." + asker, ProxyProbe.parser());
  }

  public static Topic<SocialPacket> social(String address) {
    return new Topic<>("social." + address, SocialPacket.parser());
  }

  public static Topic<Requests> requests(String manager) {
    return new Topic<>("requests." + manager, Requests.parser());
  }

  public static Topic<RemoteRequest> remoteRequests(String manager) {
    return new Topic<>("inquiries." + manager, RemoteRequest.parser());
  }

  public static Topic<RemoteAnswer> remoteAnswers(String asker) {
    return new Topic<>("inquiryanswers." + asker, RemoteAnswer.parser());
  }

  public static Topic<CreationRequest> creationRequests(String manager) {
    return new Topic<>("creations." + manager, CreationRequest.parser());
  }

  public static Topic<CreationAnswer> creationAnswers(String asker) {
    return new Topic<>("creationanswers." + asker, CreationAnswer.parser());
  }

  public static Topic<Reports> reports(String controller) {
    return new Topic<>("reports." + controller, Reports.parser());
  }

  public static Topic<BlockBatch> block(BlockKey block) {
    return new Topic<>(
        "block." + block.instance() + "." + block.x() + "." + block.z(), BlockBatch.parser());
  }

  public static Topic<SnapshotRequest> snapshotRequests(String manager) {
    return new Topic<>("snapshotrequests." + manager, SnapshotRequest.parser());
  }

  public static Topic<SnapshotChunk> snapshots(String replyTo) {
    return new Topic<>("snapshots." + replyTo, SnapshotChunk.parser());
  }

  public static Topic<MapTile> tiles(String replyTo) {
    return new Topic<>("tiles." + replyTo, MapTile.parser());
  }

  public static Topic<Census> census(String replyTo) {
    return new Topic<>("census." + replyTo, Census.parser());
  }
}
